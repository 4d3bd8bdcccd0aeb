"""DVC and git: the graph, snapshots, the stage runner and the data store."""
