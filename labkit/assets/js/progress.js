// Saved as {page: {answers, right, total}}, apart from other courses on the same host.
const KEY = `labkit:${globalThis.__md_scope?.pathname ?? ""}`;
const pageOf = (url) => url.pathname.replace(/index\.html$/, "");
let course = {};

function load() {
  try {
    course = { ...JSON.parse(localStorage.getItem(KEY)) };
  } catch {
    // Storage is blocked, so progress lasts until the next reload.
  }
}

function store() {
  try {
    if (Object.keys(course).length) localStorage.setItem(KEY, JSON.stringify(course));
    else localStorage.removeItem(KEY);
  } catch {
    // Blocked or full: the answer still stands on this page.
  }
}

const questions = () => [...document.querySelectorAll("lk-quiz, lk-checklist")];

function nameOf(question) {
  const { key } = question.dataset;
  return key + questions().filter((other) => other.dataset.key === key).indexOf(question);
}

export function recall(question) {
  const saved = course[pageOf(location)]?.answers?.[nameOf(question)];
  return Array.isArray(saved) ? saved.map(String) : null;
}

export function remember(question, values) {
  const page = pageOf(location);
  course[page] = { answers: { ...course[page]?.answers, [nameOf(question)]: values } };
  refresh();
}

/** Recount this page, open its reveals, and mark the navigation. */
export function refresh(save = true) {
  let quiz;
  let [right, total] = [0, 0];
  for (const element of document.querySelectorAll("lk-quiz, lk-reveal")) {
    if (element.matches("lk-reveal")) {
      element.toggleAttribute("open", !quiz || "result" in quiz.dataset);
    } else {
      quiz = element;
      right += quiz.dataset.result === "right";
      total++;
    }
  }
  const page = pageOf(location);
  if (course[page] && questions().length) {
    course[page] = { answers: course[page].answers, right, total };
    if (save) store();
  }
  markNavigation();
}

function markNavigation() {
  const nav = document.querySelector(".md-nav--primary");
  if (!nav) return;
  for (const old of nav.querySelectorAll(".lk-progress, .lk-clear")) old.remove();
  for (const link of nav.querySelectorAll("a.md-nav__link, label.md-nav__link[for=__toc]")) {
    const { right, total } = course[pageOf(link.href ? link : location)] ?? {};
    if (link.hash || !(total > 0 && right >= 0)) continue;
    const title = `${right} of ${total} questions right`;
    const ring = document.createElement("span");
    Object.assign(ring, { className: "lk-progress", role: "img", title, ariaLabel: title });
    ring.style.setProperty("--lk-share", right / total);
    if (right === total) ring.textContent = "✓";
    link.firstElementChild.after(ring);
  }
  if (!Object.keys(course).length) return;
  const button = document.createElement("button");
  nav.append(Object.assign(button, { className: "lk-clear", textContent: "Clear my progress" }));
  button.onclick = () => {
    if (!confirm("Forget your answers and ticks on every page of this course?")) return;
    course = {};
    store();
    restoreAll();
    nav.querySelector("a.md-nav__link--active")?.focus();
  };
}

function restoreAll() {
  for (const question of questions()) question.restore();
  refresh(false); // Saving here would echo between tabs.
}

load();
addEventListener("storage", ({ key }) => {
  if (key && key !== KEY) return;
  load();
  restoreAll();
});
addEventListener("pageshow", ({ persisted }) => persisted && (load(), restoreAll()));
