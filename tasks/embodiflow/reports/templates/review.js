const requests = [...document.querySelectorAll("article")];
const decisions = [];
let current;
let justDecided = false; // The selection has moved only because of the last decision.
let saving = Promise.resolve();

function select(request) {
  if (!request) return;
  if (request !== current) justDecided = false;
  current?.classList.remove("current");
  (current = request).classList.add("current");
  if (!request.contains(document.activeElement)) request.focus();
}

function move(step) {
  select(requests[requests.indexOf(current) + step]);
}

// Decisions are sent in order, and the next request can be decided meanwhile. No goal undoes one.
function send(request, goal) {
  const outcome = request.querySelector(".outcome");
  const pin = request.querySelector("[type=checkbox]").checked;
  const body = JSON.stringify({ number: Number(request.dataset.number), goal, pin });
  request.classList.toggle("decided", goal !== null);
  outcome.textContent = "saving";
  const turn = (request.turn = (request.turn ?? 0) + 1);
  saving = saving.then(async () => {
    try {
      const reply = await fetch(location.href, { method: "POST", body });
      if (!reply.ok) throw new Error(await reply.text());
      const saved = await reply.json();
      if (turn !== request.turn) return; // A later decision on it is still being saved.
      const where = pin ? `${saved.split}, pinned` : saved.split;
      outcome.textContent = goal === null ? "" : `saved: ${saved.goal} (${where})`;
    } catch (error) {
      request.classList.toggle("decided", goal === null);
      outcome.textContent = `not saved: ${error.message}`;
      select(request);
    }
  });
}

function decide(goal) {
  if (goal === undefined || current.matches(".decided")) return;
  decisions.push({ request: current, goal });
  send(current, goal);
  current.focus();
  move(1);
  justDecided = true;
}

function undo() {
  const last = decisions.findLast(({ request }) => request.matches(".decided"));
  const request = current.matches(".decided") && !justDecided ? current : last?.request;
  if (!request) return;
  send(request, null);
  select(request);
}

const actions = {
  j: () => move(1),
  k: () => move(-1),
  t: () => current.querySelector("[type=text]").focus(),
  r: () => decide(decisions.at(-1)?.goal),
  u: undo,
};

addEventListener("keydown", (event) => {
  if (!current || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.type === "text") {
    if (event.key === "Enter") decide(event.target.value);
    if (event.key === "Escape") current.focus();
    return;
  }
  const control = current.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  const action = actions[event.key] ?? (control && (() => control.click()));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(event.key)) action();
});

for (const request of requests) {
  request.addEventListener("focusin", () => select(request));
  for (const button of request.querySelectorAll("button")) {
    button.addEventListener("click", () => decide(button.value));
  }
}
select(requests[0]);
