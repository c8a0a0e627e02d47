// One place on the page where the game shows: its elements, and the keys and touches on them.

/** @typedef {{key(key: string, down: boolean, moment: number, position?: number[]): void,
 *   keyAt(x: number, y: number): {key: string, position: number[]},
 *   focus(view: View): void, leave(view: View): void, repaint(): void}} Host */

const KEPT_FOR_THE_BROWSER = /^(Tab|F\d+|(Control|Alt|Meta|OS)(Left|Right)|)$/;
const MAX_PRINTED = 4000;

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {string} name @param {HTMLElement} parent */
function element(tag, name, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className: `rhythmlab-${name}` }));
}

export class View {
  /** The picture's width in the screen's own pixels. */
  pixelsWide = 0;
  /** @type {Map<number, string>} The key that each finger or button is holding down. */
  #pointers = new Map();

  /** @param {HTMLElement} parent @param {Host} host @param {AbortSignal} signal */
  constructor(parent, host, signal) {
    this.root = element("div", "game", parent);
    this.stage = element("div", "stage", this.root);
    this.mirror = element("canvas", "mirror", this.stage);
    this.banner = element("div", "banner", this.stage);
    const bar = element("div", "bar", this.root);
    this.status = element("span", "status", bar);
    this.pause = Object.assign(element("button", "button", bar), { textContent: "Pause" });
    this.expand = Object.assign(element("button", "button", bar), { textContent: "Full screen" });
    this.printed = element("pre", "printed", this.root);
    this.error = element("pre", "error", this.root);
    this.root.tabIndex = 0;
    this.root.role = "application";
    this.root.ariaLabel = "rhythmlab game. Enter starts, Escape pauses, Tab leaves.";
    this.root.dataset.lmSuppressShortcuts = "true";
    this.status.role = "status";
    this.expand.hidden = !document.fullscreenEnabled;
    this.pause.tabIndex = -1;
    this.#listenToKeys(host, signal);
    this.#listenToPointers(host, signal);
    this.#watch(host, signal);
  }

  get hasFocus() {
    return this.root.matches(":focus");
  }

  /** @param {{state: string, status: string, banner: string, error: string}} text */
  show({ state, status, banner, error }) {
    if (this.root.dataset.state !== state) this.root.dataset.state = state;
    for (const [node, text] of /** @type {const} */ ([[this.status, status], [this.banner, banner], [this.error, error]])) {
      if (node.textContent !== text) node.textContent = text;
    }
  }

  /** @param {string} text */
  print(text) {
    this.printed.textContent = (this.printed.textContent + text).slice(-MAX_PRINTED);
    this.printed.scrollTop = this.printed.scrollHeight;
  }

  /** Show `canvas` itself if this view is in use, or else a copy. @param {HTMLCanvasElement} canvas @param {boolean} isActive */
  display(canvas, isActive) {
    const shown = isActive ? canvas : this.mirror;
    const other = this.stage.querySelector("canvas");
    if (other !== shown) {
      other?.remove();
      this.stage.prepend(shown);
    }
    if (isActive) return;
    if (this.mirror.width !== canvas.width) Object.assign(this.mirror, { width: canvas.width, height: canvas.height });
    this.mirror.getContext("2d")?.reset();
    this.mirror.getContext("2d")?.drawImage(canvas, 0, 0);
  }

  /** @param {Host} host @param {AbortSignal} signal */
  #listenToKeys(host, signal) {
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const down = event.type === "keydown";
      const isShortcut = down && (event.ctrlKey || event.metaKey || event.altKey);
      if (event.target !== this.root || isShortcut || KEPT_FOR_THE_BROWSER.test(event.code)) return;
      event.preventDefault();
      event.stopPropagation();
      // `code` is the key's place on the keyboard, the same under any layout or input method.
      if (!event.repeat) host.key(event.code, down, event.timeStamp);
    };
    this.root.addEventListener("keydown", onKey, { signal });
    this.root.addEventListener("keyup", onKey, { signal });
  }

  /** @param {Host} host @param {AbortSignal} signal */
  #listenToPointers(host, signal) {
    const { root, stage } = this;
    stage.addEventListener("pointerdown", (event) => {
      const hadFocus = this.hasFocus;
      root.focus({ preventScroll: true });
      host.focus(this);
      if (!hadFocus || event.button !== 0) return;
      const box = stage.getBoundingClientRect();
      const { key, position } = host.keyAt((event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height);
      // A second finger on the same pad is a new press, not a repeat.
      if ([...this.#pointers.values()].includes(key)) host.key(key, false, event.timeStamp);
      this.#pointers.set(event.pointerId, key);
      host.key(key, true, event.timeStamp, position);
    }, { signal });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      window.addEventListener(type, (event) => {
        const key = this.#pointers.get(event.pointerId);
        if (!key) return;
        this.#pointers.delete(event.pointerId);
        host.focus(this); // A touch allows sound only once the finger has lifted.
        if (![...this.#pointers.values()].includes(key)) host.key(key, false, event.timeStamp);
      }, { signal });
    }
    for (const part of [stage, this.pause, this.expand]) {
      part.addEventListener("mousedown", (event) => event.preventDefault(), { signal }); // Keep the focus.
    }
    stage.addEventListener("contextmenu", (event) => {
      if (root.dataset.state === "playing") event.preventDefault(); // A long touch is a hold.
    }, { signal });
    this.pause.addEventListener("click", () => host.leave(this), { signal });
    this.expand.addEventListener("click", () => {
      root.focus({ preventScroll: true });
      (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()).catch(() => {});
    }, { signal });
  }

  /** @param {Host} host @param {AbortSignal} signal */
  #watch(host, signal) {
    const leave = () => host.leave(this);
    this.root.addEventListener("focus", () => host.focus(this), { signal });
    this.root.addEventListener("blur", leave, { signal });
    // The browser keeps the Escape that ends full screen to itself.
    this.root.addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden && leave(), { signal });
    // A pause sends the last keys. Once the page is hidden, its socket may be gone.
    window.addEventListener("beforeunload", leave, { signal });
    const sight = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting || leave());
    const size = new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width) return; // A hidden cell has no size.
      this.pixelsWide = contentRect.width * devicePixelRatio;
      host.repaint();
    });
    for (const observer of [sight, size]) {
      observer.observe(this.stage);
      signal.addEventListener("abort", () => observer.disconnect());
    }
  }
}
