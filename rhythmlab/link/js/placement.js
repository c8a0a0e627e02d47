// Where a game is: in its cell, over the whole window, or in full screen. Its tabs and panels go
// with it, so a song can be chosen anywhere.

const PHONE = 600; // CSS pixels. On a screen with a shorter side, a cell has no room for a game.

export class Placement {
  #root;
  #onChange;

  /** @param {HTMLElement} root @param {(isExpanded: boolean) => void} onChange
   * @param {AbortSignal} signal */
  constructor(root, onChange, signal) {
    this.#root = root;
    this.#onChange = onChange;
    /** Something else in the page, such as a dialog, needs to be seen. @param {FocusEvent} event */
    const onFocus = ({ target }) => {
      const isOutside = target instanceof Node && !this.#whole.contains(target);
      if (this.#whole.popover && isOutside && !target.contains(root)) this.toggle();
    };
    document.addEventListener("focusin", onFocus, { signal });
    document.addEventListener("fullscreenchange", () => this.#changed(), { signal });
    root.addEventListener("rhythmlab-panel-opens", () => this.fillPhone(), { signal });
    root.addEventListener("rhythmlab-shrink", () => this.isExpanded && this.toggle(), { signal });
  }

  /** The game with all that is under it. @returns {HTMLElement} */
  get #whole() {
    return this.#root.closest(".rhythmlab-lab") ?? this.#root;
  }

  get isExpanded() {
    return this.#whole.matches(":fullscreen, [popover]");
  }

  /** Scroll as little as shows the whole game. */
  reveal() {
    if (!this.isExpanded) this.#root.scrollIntoView({ block: "nearest" });
  }

  /** A new game that is partly in view is brought in whole, unless the user is typing. */
  revealRest() {
    const { top } = this.#root.getBoundingClientRect();
    const isTyping = document.activeElement?.matches("input, [contenteditable=true]");
    if (top > 0 && top < innerHeight && !isTyping) this.reveal();
  }

  /** On a phone, fill the window. */
  fillPhone() {
    const isPhone = Math.min(innerWidth, innerHeight) < PHONE;
    if (isPhone && !this.isExpanded) this.#fillWindow();
  }

  toggle() {
    const whole = this.#whole;
    if (document.fullscreenElement === whole) {
      document.exitFullscreen().catch(() => {});
    } else if (this.isExpanded) {
      whole.removeAttribute("popover");
      whole.parentElement?.style.removeProperty("min-height");
      this.#changed();
    } else if (document.fullscreenEnabled) {
      whole.requestFullscreen().catch(() => this.#fillWindow());
    } else {
      this.#fillWindow(); // An iPhone has no full screen.
    }
  }

  /** Only a popover gets out of JupyterLab's panels, which clip whatever is fixed inside them. */
  #fillWindow() {
    const whole = this.#whole;
    if (!whole.showPopover) return;
    whole.parentElement?.style.setProperty("min-height", `${whole.offsetHeight}px`);
    whole.popover = "manual";
    whole.showPopover();
    this.#changed();
  }

  #changed() {
    if (this.isExpanded === this.#root.classList.contains("rhythmlab-expanded")) return;
    this.#root.classList.toggle("rhythmlab-expanded", this.isExpanded);
    this.#onChange(this.isExpanded);
    this.reveal();
  }
}
