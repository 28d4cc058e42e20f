"use strict";
// Users' text enters the page through textContent alone.
const PAGE = 15;
const { phrases, documents, compared, topics } = JSON.parse(
  document.getElementById("data").textContent,
);
const [search, body, more, found] = ["search", "phrase-rows", "more", "found"].map((id) =>
  document.getElementById(id),
);
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const number = (value) => value.toLocaleString("en");
const rows = phrases.map(([key, label, count, before, topic], index) => ({
  label, count, before, topic, rank: index + 1, folded: fold(`${label} ${key}`),
}));
let shown = PAGE;

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

function addRow({ label, count, before, topic, rank }) {
  const row = add(body, "tr");
  add(row, "td", number(rank), "number muted rank");
  add(add(row, "td", "", "phrase"), "bdi", label);
  if (topics) {
    const cell = add(row, "td", "", "muted topic-name");
    const known = topics[topic];
    if (known) {
      add(cell, "i", "", `dot ${known.colour}`);
      add(cell, "bdi", known.label);
    }
  }
  add(row, "td", number(count), "number");
  const share = add(row, "td", "", "share");
  share.title = `${((100 * count) / documents).toFixed(2)}% of the documents`;
  add(share, "span", "", "bar").style.width = `${(100 * count) / rows[0].count}%`;
  if (compared) {
    const change = count - before;
    const text = change > 0 ? `+${number(change)}` : change < 0 ? `−${number(-change)}` : "";
    add(row, "td", before ? text : "new", `number ${change > 0 ? "good" : "bad"}`);
  }
}

function draw() {
  const words = fold(search.value).split(/\s+/);
  const matches = rows.filter((row) => words.every((word) => row.folded.includes(word)));
  body.replaceChildren();
  matches.slice(0, shown).forEach(addRow);
  more.hidden = matches.length <= shown;
  found.textContent = matches.length
    ? `${number(Math.min(shown, matches.length))} of ${number(matches.length)}`
    : "No phrase matches.";
}

search.addEventListener("input", () => {
  shown = PAGE;
  draw();
});
more.addEventListener("click", () => {
  shown *= 4;
  draw();
});
draw();

const map = document.getElementById("map");
map?.addEventListener("pointerover", (event) => {
  const node = event.target.closest("[data-node]")?.dataset.node;
  const near = new Set([node]);
  for (const line of map.querySelectorAll("line")) {
    const ends = line.dataset.ends.split(" ");
    if (line.classList.toggle("near", ends.includes(node))) ends.forEach((end) => near.add(end));
  }
  for (const label of map.querySelectorAll("[data-node]")) {
    label.classList.toggle("near", near.has(label.dataset.node));
  }
  map.classList.toggle("focused", node !== undefined);
});
map?.addEventListener("pointerleave", () => map.classList.remove("focused"));
