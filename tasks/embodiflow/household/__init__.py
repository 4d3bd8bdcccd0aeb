"""From a goal to a finished task: scenes, a PDDL planner, and VirtualHome's simulator."""
