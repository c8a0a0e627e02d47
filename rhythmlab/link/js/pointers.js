// The mouse and the fingers. In play a press counts at once. On a still it counts as a click does,
// so that a swipe over the game scrolls the page and presses nothing.
import { WIDTH } from "./element.js";
import { centreOf } from "./menu.js";

/** @import {Conductor} from "./conductor.js"
 * @import {View} from "./view.js" */

/** The left and the right button: `event.button`, and its bit in `event.buttons`. */
const BUTTON_BITS = new Map([
  [0, 1],
  [2, 2],
]);

export class Pointers {
  /** @type {Map<string, string>} The key that each finger or mouse button is holding down. */
  #keys = new Map();
  /** A click that only gives the game the focus, or that began in play, presses nothing. */
  #ignoresClick = false;
  #view;
  #conductor;

  /** @param {View} view @param {Conductor} conductor @param {AbortSignal} signal */
  constructor(view, conductor, signal) {
    this.#view = view;
    this.#conductor = conductor;
    const [{ area }, options] = [view, { signal }];
    area.addEventListener("pointerdown", (event) => this.#down(event), options);
    area.addEventListener("click", (event) => this.#click(event), options);
    area.addEventListener("pointermove", (event) => this.#move(event), options);
    // Where a browser has it, this comes at once, and not only before the next refresh.
    area.addEventListener("pointerrawupdate", (event) => this.#move(event), options);
    /** Jupyter would open its own menu too, and take the focus. @param {Event} event */
    const keepMenusShut = (event) => {
      if (!view.isPlaying) return;
      event.preventDefault();
      event.stopPropagation();
    };
    area.addEventListener("contextmenu", keepMenusShut, options);
    window.addEventListener("pointerup", (event) => this.#up(event), options);
    window.addEventListener("pointercancel", (event) => this.#up(event), options);
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const view = this.#view;
    this.#ignoresClick = !view.hasFocus || view.isPlaying;
    view.useTouch(event.pointerType === "touch");
    if (event.pointerType !== "touch") view.takeFocus();
    this.#press(event);
  }

  /** The right button counts only in a scene that has a use for a second pointer.
   * @param {PointerEvent} event */
  #press(event) {
    const [view, name] = [this.#view, `${event.pointerId} ${event.button}`];
    const counts = event.button === 0 || (event.button === 2 && this.#conductor.uses("Pointer2"));
    if (!view.isPlaying || !counts || this.#keys.has(name)) return;
    this.#keys.set(name, this.#report(event, true).key);
    view.area.setPointerCapture(event.pointerId);
    view.pads.light(new Set(this.#keys.values()));
  }

  /** @param {PointerEvent} event */
  #up(event) {
    for (const [button, bit] of BUTTON_BITS) {
      const name = `${event.pointerId} ${button}`;
      const key = this.#keys.get(name);
      if (!key || (event.buttons & bit && event.type !== "pointercancel")) continue;
      this.#keys.delete(name);
      if (![...this.#keys.values()].includes(key)) this.#report(event, false, key);
      this.#view.pads.light(new Set(this.#keys.values()));
    }
  }

  /** @param {any} event */
  #move(event) {
    const steps = event.getCoalescedEvents?.() ?? [];
    for (const step of steps.length ? steps : [event]) {
      this.#conductor.move(this.#position(step), step.timeStamp);
    }
    // While one mouse button is down, the browser reports the others as moves.
    if (event.type !== "pointermove" || event.button < 0) return;
    if (event.buttons & (BUTTON_BITS.get(event.button) ?? 0)) this.#press(event);
    else this.#up(event);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const view = this.#view;
    const isIgnored = this.#ignoresClick && event.detail > 0;
    this.#ignoresClick = false;
    view.takeFocus(); // Also since a touch allows sound only once the finger has lifted.
    if (view.isPlaying) return;
    const position = this.#position(event); // Before the picture moves.
    view.fillPhone();
    if (isIgnored) return;
    // Under a finger, a small button's element is larger than its box.
    const near = view.menu.buttonOf(event.target);
    const device = view.isTouched ? "touch" : "mouse";
    if (near && (!event.detail || !this.#buttonAt(position))) {
      view.tap({ key: near.key, position: centreOf(near.box), device });
    } else if (event.target instanceof Node && view.stage.contains(event.target)) {
      view.tap({ key: this.#buttonAt(position)?.key ?? "Pointer", position, device });
    }
  }

  /** @param {PointerEvent} event @param {boolean} down @param {string} [heldKey] */
  #report(event, down, heldKey) {
    const position = this.#position(event);
    const isSecond =
      [...this.#keys.values()].includes("Pointer") && this.#conductor.uses("Pointer2");
    const key = heldKey ?? this.#buttonAt(position)?.key ?? (isSecond ? "Pointer2" : "Pointer");
    const device = event.pointerType === "touch" ? "touch" : "mouse";
    const report = { key, down, moment: event.timeStamp, device, position };
    // A second finger on the same pad is a new press, not a repeat.
    if (down && [...this.#keys.values()].includes(key))
      this.#conductor.key({ ...report, down: false });
    this.#conductor.key(report);
    return report;
  }

  /** The nearest point of the picture, so that a zone at its edge reaches the edge of the screen.
   * @param {MouseEvent} event @returns {[number, number]} */
  #position({ clientX, clientY }) {
    const box = this.#view.stage.getBoundingClientRect();
    /** @param {number} share @param {number} size */
    const inside = (share, size) =>
      Math.round(10 * Math.min(Math.max(share * size, 0), size - 0.1)) / 10;
    return [
      inside((clientX - box.x) / box.width, WIDTH),
      inside((clientY - box.y) / box.height, Math.round((WIDTH * box.height) / box.width)),
    ];
  }

  /** @param {[number, number]} position */
  #buttonAt([x, y]) {
    return this.#conductor.buttons.find(
      ({ box: [left, top, width, height] }) =>
        left <= x && x < left + width && top <= y && y < top + height,
    );
  }
}
