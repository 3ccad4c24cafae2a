// Shows a trace that embedded.py described: its scores, its steps and its files.
"use strict";

const FOLDED_CHARS = 480;
const FOLDED_LINES = 9;

function textBlock(text, kind) {
  if (!text) return null;
  const start = text.slice(0, FOLDED_CHARS).split("\n", FOLDED_LINES).join("\n");
  if (text.length - start.length < 120) return el("pre", { class: kind }, text);
  const block = el("pre", { class: kind }, `${start} …`);
  const more = `Show all ${counted(text.length, "character")}`;
  const toggle = ({ target }) => {
    const open = target.textContent === more;
    block.textContent = open ? text : `${start} …`;
    target.textContent = open ? "Show less" : more;
  };
  return [block, el("button", { class: "link", click: toggle }, more)];
}

function fieldsView({ fields, moreFields, typed }) {
  if (!fields.length) return null;
  const titles = ["Field", "Expected", "Actual"].map((title) => el("th", {}, title));
  const rows = fields.map(([name, expected, actual, right]) =>
    el(
      "tr",
      { class: right ? "right" : "wrong" },
      [name, expected, `${right ? "✓" : "✗"} ${actual || "nothing"}`].map((t) => el("td", {}, t)),
    ),
  );
  const view = el(
    "div",
    {},
    el("table", { class: "fields" }, el("thead", {}, el("tr", {}, titles)), el("tbody", {}, rows)),
    moreFields && el("small", {}, `And ${counted(moreFields, "more field")}.`),
  );
  const allRight = fields.every((field) => field[3]);
  return allRight && !typed ? folded("Expected and actual", () => view) : view;
}

function scoreView(score) {
  const title = [badge(score.verdict), el("strong", {}, score.name), el("small", {}, score.facts)];
  const pitfalls = score.pitfalls.map((name) =>
    el("span", { class: "badge warn" }, `pitfall: ${name}`),
  );
  return el(
    "div",
    { class: "score" },
    el("div", { class: "line" }, title, pitfalls),
    textBlock(pooled(score.evidence), "prose"),
    fieldsView(score),
  );
}

// Each prompt is stored as what changed since the one before it of the same kind.
function promptView(items, place) {
  const { kind, prompt } = items[place];
  let messages = [];
  let before = [];
  let tools;
  for (const item of items.slice(0, place + 1)) {
    if (item.kind !== kind || !item.prompt) continue;
    before = messages;
    messages = messages.slice(0, item.prompt.keep).concat(item.prompt.add);
    tools = item.prompt.tools ?? tools;
  }
  const seen = new Set(before);
  const sent = new Set(messages);
  const gone = kind === "agent" ? before.filter((number) => !sent.has(number)).length : 0;
  const message = (number, at) => {
    const [role, text] = pooled(number);
    const fresh = before.length > 0 && at >= prompt.keep && (!gone || !seen.has(number));
    const title = el("div", { class: "line" }, el("strong", {}, role), fresh && badge("new"));
    return el("li", {}, title, textBlock(pooled(text)));
  };
  return el(
    "div",
    { class: "prompt" },
    gone && el("p", {}, `Dropped or shortened since the last step: ${counted(gone, "message")}.`),
    el("ol", {}, messages.map(message)),
    pooled(tools) && folded("Tools on offer", () => el("pre", {}, pooled(tools))),
  );
}

function itemView(item, place, items) {
  if (item.kind === "system") {
    const text = () => el("pre", { class: "prose" }, pooled(item.text));
    return el("li", { class: "item" }, folded(item.title, text));
  }
  const status = item.status !== "ok" && item.status;
  const size = item.prompt && counted(item.prompt.keep + item.prompt.add.length, "message");
  const title = [
    el("strong", {}, item.title),
    status && badge(status),
    el("small", {}, item.facts),
  ];
  return el(
    "li",
    { class: `item ${item.kind} ${TONES[status] ?? ""}` },
    el("div", { class: "line" }, title),
    size && folded(`What the model saw: ${size}`, () => promptView(items, place)),
    textBlock(pooled(item.args), "args"),
    textBlock(pooled(item.text), item.kind === "tool" ? "" : "prose"),
  );
}

const answerView = (answer) => [
  el("h3", {}, "Final answer"),
  answer.trim() ? textBlock(answer, "prose answer") : el("p", { class: "muted" }, "None."),
];

function traceView({ trace, answer }) {
  const scores = trace.scores.map(pooled);
  scores.sort((a, b) => (a.verdict === "pass") - (b.verdict === "pass"));
  const file = ([name, text]) => folded(name, () => el("pre", {}, pooled(text)));
  const outcome = [
    trace.notes.length &&
      el(
        "ul",
        { class: "caveats" },
        trace.notes.map((n) => el("li", {}, n)),
      ),
    answerView(pooled(trace.answer) || answer),
    scores.length && [el("h3", {}, "Scores"), scores.map(scoreView)],
    trace.files.length && [el("h3", {}, "Files written"), trace.files.map(file)],
  ];
  const steps = el("ol", { class: "steps" }, trace.items.map(pooled).map(itemView));
  return el(
    "div",
    { class: "halves" },
    el("div", {}, outcome),
    el("div", {}, el("h3", {}, "What happened"), steps),
  );
}
