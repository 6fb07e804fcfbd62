// What phone.py asks of a page. The driver runs it as a function's body, followed by one call.

const CONTROLS = "a[href], button, summary, label, select, textarea, input:not([type=hidden])";
const ACROSS = [0.5, 0.2, 0.8]; // the centre, and to each side of it, where a neighbour would overlap

const words = (element) => (element.getAttribute("aria-label") ?? element.textContent).replace(/\s+/g, " ").trim();
const describe = (element) => (element ? `<${element.localName} class="${element.classList}"> ${words(element).slice(0, 40)}` : "nothing");

function isShown(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true }); // 1 px is for screen readers
}

function shown(selector, text) {
  const all = [...document.querySelectorAll(selector)].filter(isShown);
  return text ? all.filter((element) => words(element).includes(text)) : all;
}

/** Scrolls to the element, and says where a finger would go and what would take the tap in its place. */
function aim(element, across = 0.5) {
  element.scrollIntoView({ block: "center", inline: "nearest" });
  const dock = document.querySelector(".dock");
  const beneathDock = element.getBoundingClientRect().bottom - dock.getBoundingClientRect().top;
  if (beneathDock > 0 && !dock.contains(element) && isShown(dock)) scrollBy(0, beneathDock); // it can pass the middle
  const box = element.getClientRects()[0]; // the middle of a link that wraps may be in neither line
  const x = Math.floor(box.left + box.width * across);
  const y = Math.floor(box.top + box.height / 2);
  const hit = document.elementFromPoint(x, y);
  const receives = (element.closest("label") ?? element).contains(hit);
  return { x, y, covered: receives ? null : `${describe(element)} is under ${describe(hit)}` };
}

function aimAtFirst(selector, text) {
  const [element] = shown(selector, text);
  return element ? aim(element) : { covered: `no ${selector} ${text ?? ""} in: ${document.body.innerText}` };
}

/** Animations that scripts start from now on stand still, until they are released. */
function holdAnimations() {
  const page = document.defaultView;
  const { animate } = page.Element.prototype;
  page.Element.prototype.animate = function (...given) {
    const animation = animate.apply(this, given);
    animation.pause();
    return animation;
  };
  page.Element.prototype.unheld = animate;
}

function releaseAnimations() {
  const { prototype } = document.defaultView.Element;
  prototype.animate = prototype.unheld ?? prototype.animate;
  for (const animation of document.getAnimations()) if (animation.playState === "paused") animation.finish();
}

const controls = () => shown(CONTROLS).filter((control) => !control.closest("[inert]"));

/** The controls that move when the page is merely laid out again, as it is when a field is pressed. */
function restless() {
  scrollTo(0, 0);
  const all = controls();
  const tops = () => all.map((control) => control.getBoundingClientRect().top);
  const before = tops();
  document.body.style.paddingRight = "1px";
  tops();
  document.body.style.paddingRight = "";
  const after = tops();
  return all.filter((_, at) => Math.abs(after[at] - before[at]) > 1).map((control) => `${describe(control)} moves`);
}

/** Lists the controls that a tap would miss, as the page stands and with every fold open. */
function missedControls() {
  if (!controls().length) return ["the page has no controls"];
  const folds = [...document.querySelectorAll("details:not([open])")];
  const check = () => [...restless(), ...controls().flatMap((control) => ACROSS.map((across) => aim(control, across).covered))];
  const missed = check();
  for (const fold of folds) fold.open = true;
  if (folds.length) missed.push(...check());
  for (const fold of folds) fold.open = false;
  scrollTo(0, 0);
  return [...new Set(missed)].filter(Boolean);
}

/** A file chooser is outside the page, so the file is handed to the input as the chooser would hand it. */
function chooseFile(input, name, type, base64) {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name, { type }));
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}
