// Text reaches the page only as text nodes, never as HTML.
"use strict";

const TYPING_PAUSE_MS = 400;
const element = (id) => document.getElementById(id);
const [text, lambda, floor, list] = ["text", "lambda", "floor", "suggestions"].map(element);

// Each is {start, end, value, ...} in `shown`, the text as it was last drawn.
let matches = [];
let dismissed = [];
let shown = "";
let key = "";
let timer;
let isChecking = false;

function say(message, hasFailed = false) {
  element("status").textContent = message;
  element("status").className = hasFailed ? "failed" : "";
}

async function ask(path, body) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(path, { method: body ? "POST" : "GET", body, headers });
  element("login").hidden = response.status !== 403;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Keeps what lies before or after the part of the text that changed.
function follow() {
  const now = text.value;
  const most = Math.min(now.length, shown.length);
  let head = 0;
  let tail = 0;
  while (head < most && now[head] === shown[head]) head++;
  while (tail < most - head && now.at(-1 - tail) === shown.at(-1 - tail)) tail++;
  const shift = now.length - shown.length;
  const moved = (match) => {
    if (match.end <= head) return [match];
    return match.start >= shown.length - tail ? [{ ...match, start: match.start + shift, end: match.end + shift }] : [];
  };
  matches = matches.flatMap(moved);
  dismissed = dismissed.flatMap(moved);
  shown = now;
}

function highlight(index) {
  element("underlines").querySelectorAll("mark").forEach((mark, i) => mark.classList.toggle("current", i === index));
  [...list.children].forEach((item, i) => item.classList.toggle("current", i === index));
}

function focusOn(index, button) {
  const item = list.children[Math.min(index, matches.length - 1)];
  (item ? item.querySelector(button) : text).focus();
}

// execCommand keeps the browser's undo, which setting the value would lose.
function replace(start, end, value) {
  text.focus({ preventScroll: true });
  text.setSelectionRange(start, end);
  if (!document.execCommand(value ? "insertText" : "delete", false, value)) text.setRangeText(value);
}

function accept(index) {
  const [match] = matches.splice(index, 1);
  replace(match.start, match.end, match.value);
  changed();
  focusOn(index, ".accept");
}

function acceptAll() {
  const all = matches.reduceRight((rest, match) => rest.slice(0, match.start) + match.value + rest.slice(match.end), shown);
  matches = [];
  replace(0, shown.length, all);
  changed();
}

function dismiss(index) {
  dismissed.push(...matches.splice(index, 1));
  draw();
  focusOn(index, ".dismiss");
}

function suggestion(match, index) {
  const item = element("suggestion").content.firstElementChild.cloneNode(true);
  item.querySelector("del").textContent = shown.slice(match.start, match.end);
  item.querySelector("ins").textContent = match.value;
  item.querySelector(".message").textContent = match.message;
  item.querySelector(".confidence").textContent = `${Math.round(100 * match.confidence)}% sure`;
  for (const [name, act] of [["accept", accept], ["dismiss", dismiss]]) {
    const button = item.querySelector(`.${name}`);
    button.setAttribute("aria-label", `${button.textContent}: ${match.message}`);
    button.onclick = () => act(index);
  }
  item.onmouseenter = () => highlight(index);
  item.addEventListener("focusin", () => highlight(index));
  return item;
}

function draw() {
  const focused = document.activeElement;
  const focusedIndex = [...list.children].indexOf(focused.closest("li"));
  const parts = [];
  let done = 0;
  for (const match of matches) {
    const mark = document.createElement("mark");
    mark.className = match.category;
    mark.textContent = shown.slice(match.start, match.end);
    parts.push(shown.slice(done, match.start), mark);
    done = match.end;
  }
  element("underlines").replaceChildren(...parts, `${shown.slice(done)}\n`);
  list.replaceChildren(...matches.map(suggestion));
  element("accept-all").hidden = matches.length < 2;
  if (focusedIndex >= 0) focusOn(focusedIndex, `.${focused.className}`);
  say(shown.trim() ? `${matches.length || "No"} suggestion${matches.length === 1 ? "" : "s"}` : "");
}

const question = () =>
  new URLSearchParams({ text: text.value, language: "auto", lambda: lambda.value, min_confidence: floor.value });

const asMatch = ({ offset, length, replacements: [{ value, confidence }], message, rule }) =>
  ({ start: offset, end: offset + length, value, confidence, message, category: rule.category.id });

const isDismissed = (match) => dismissed.some((other) => other.start === match.start && other.value === match.value);

// One request at a time, so that dragging a dial does not fill the server's queue.
async function check() {
  if (isChecking) return;
  isChecking = true;
  say("Checking…");
  try {
    for (let asked; `${asked}` !== `${question()}`; ) {
      asked = question();
      const answer = await ask("v2/check", asked);
      if (asked.get("text") !== question().get("text")) continue;
      matches = answer.matches.map(asMatch).filter((match) => !isDismissed(match));
      draw();
    }
  } catch (error) {
    say(error.message, true);
  }
  isChecking = false;
}

function changed() {
  follow();
  draw();
  if (shown.trim()) say("Checking…");
  clearTimeout(timer);
  timer = setTimeout(check, TYPING_PAUSE_MS);
}

function turned() {
  element("lambda-value").textContent = Number(lambda.value).toFixed(2);
  element("floor-value").textContent = `${Math.round(100 * floor.value)}%`;
  for (const button of element("presets").children)
    button.setAttribute("aria-pressed", button.value === `${lambda.value} ${floor.value}`);
  check();
}

function choose(setting) {
  lambda.min = Math.min(lambda.min, setting.lambda);
  lambda.max = Math.max(lambda.max, setting.lambda);
  lambda.value = setting.lambda;
  floor.value = setting.min_confidence;
  turned();
}

async function start() {
  try {
    const settings = await ask("settings");
    const names = ["precision", "balance", "recall"].filter((name) => settings[name]);
    element("presets").replaceChildren(...names.map((name) => {
      const button = document.createElement("button");
      button.textContent = name;
      button.value = `${settings[name].lambda} ${settings[name].min_confidence}`;
      button.onclick = () => choose(settings[name]);
      return button;
    }));
    choose(settings.default);
  } catch (error) {
    say(error.message, true);
  }
}

text.oninput = changed;
text.onclick = text.onkeyup = () => {
  const index = matches.findIndex((match) => match.start <= text.selectionStart && text.selectionStart <= match.end);
  highlight(index);
  if (index >= 0) list.scrollTop = list.children[index].offsetTop - list.offsetTop;
};
lambda.oninput = floor.oninput = turned;
element("accept-all").onclick = acceptAll;
element("login").onsubmit = (event) => {
  event.preventDefault();
  key = element("key").value;
  start();
};
follow();
draw();
start();
