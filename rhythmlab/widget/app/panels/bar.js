// The row under a song's screen. It reports clicks, and Python decides what they do.

/** @param {number} seconds */
function minutes(seconds) {
  const whole = Math.max(Math.round(seconds), 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {any} model @param {HTMLElement} parent */
function addButtons(model, parent) {
  for (const name of model.get("names")) {
    const button = parent.appendChild(Object.assign(document.createElement("button"), { textContent: name }));
    const mark = () => (button.ariaExpanded = String(model.get("opened") === name));
    button.onclick = () => model.send({ open: model.get("opened") === name ? "" : name });
    model.on("change:opened", mark);
    mark();
  }
}

/** @param {any} model @param {HTMLElement} parent @param {() => void} focusGame */
function addSeekBar(model, parent, focusGame) {
  const label = parent.appendChild(document.createElement("label"));
  const slider = Object.assign(document.createElement("input"), { type: "range", step: "any", ariaLabel: "Seek" });
  const readout = document.createElement("span");
  let isDragged = false;
  const read = () => (readout.textContent = `${minutes(slider.valueAsNumber)} / ${minutes(Number(slider.max))}`);
  const follow = () => {
    label.hidden = !model.get("span");
    if (label.hidden || isDragged) return;
    [slider.min, slider.max] = model.get("span");
    slider.value = model.get("position");
    read();
  };
  slider.oninput = read;
  slider.onpointerdown = () => {
    isDragged = true;
    slider.focus(); // Which pauses the game. A touch would not do it.
  };
  slider.onblur = () => (isDragged = false);
  slider.onchange = () => {
    model.send({ seek: slider.valueAsNumber });
    if (isDragged) focusGame(); // Arrow keys stay with the slider, for the next step.
  };
  model.on("change:span", follow);
  model.on("change:position", follow);
  label.append(slider, readout);
  follow();
}

export default {
  /** @param {{model: any, el: HTMLElement, signal: AbortSignal}} props */
  render({ model, el, signal }) {
    el.classList.add("rhythmlab-tabs");
    const whole = () => el.closest(".rhythmlab-lab");
    // With one of our buttons in focus, a lane's key would be Jupyter's: D D deletes the cell.
    document.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLElement && whole()?.contains(target)) target.dataset.lmSuppressShortcuts = "true";
    }, { signal });
    const focusGame = () => {
      const [ours, active] = [whole(), document.activeElement];
      const hasMovedOn = !document.hasFocus() || !(ours?.contains(active) || active?.contains(ours));
      const game = ours?.querySelector(".rhythmlab-game");
      if (hasMovedOn || !(game instanceof HTMLElement)) return;
      game.focus({ preventScroll: true });
      game.scrollIntoView({ block: "nearest" });
    };
    model.on("msg:custom", focusGame);
    addButtons(model, el);
    addSeekBar(model, el, focusGame);
  },
};
