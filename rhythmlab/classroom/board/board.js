// Asks the kernel for the class board every few seconds, while it can be seen.

import { Kernel } from "../../ui/kernel.js";
import { make, makeButton } from "../../ui/make.js";

const EVERY = 5000; // Milliseconds.

export default {
  /** @param {{model: any, el: HTMLElement, signal: AbortSignal}} props */
  render({ model, el, signal }) {
    const [names, full] = [makeButton("Show names"), makeButton("Full screen")];
    const status = make("small");
    const board = make("main");
    el.append(make("header", {}, names, full, status), board);
    el.classList.add("rhythmlab-board", "mathjax_ignore", "tex2jax_ignore");

    const kernel = new Kernel(model);
    let showNames = false; // Each view has its own, so the projector can hide them.
    let isWaiting = false;
    const ask = async () => {
      const asked = showNames;
      isWaiting = true;
      try {
        const html = await kernel.ask("board", { show_names: asked });
        if (asked === showNames) board.innerHTML = html;
        status.textContent = `Updated at ${new Date().toLocaleTimeString()}`;
      } catch (error) {
        status.textContent = /** @type {Error} */ (error).message;
      }
      isWaiting = false;
    };
    names.onclick = () => {
      showNames = !showNames;
      names.textContent = showNames ? "Hide names" : "Show names";
      if (!showNames) board.replaceChildren(); // At once, even if the kernel is busy.
      ask();
    };
    full.onclick = () =>
      document.fullscreenElement ? document.exitFullscreen() : el.requestFullscreen();
    el.onfullscreenchange = () =>
      (full.textContent = document.fullscreenElement ? "Leave full screen" : "Full screen");

    const timer = setInterval(
      () => isWaiting || document.hidden || !el.getClientRects().length || ask(),
      EVERY,
    );
    signal.addEventListener("abort", () => clearInterval(timer));
    ask();
  },
};
