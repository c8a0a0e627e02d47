// Hears the key that a player presses for a lane. Python checks it, and says what the keys are now.

/** @param {any} model @param {string} lane @param {string} key @param {string} label */
function keyButton(model, lane, key, label) {
  const button = document.createElement("button");
  /** @param {boolean} isListening */
  const listen = (isListening) => {
    button.ariaPressed = String(isListening);
    button.textContent = isListening ? "Press a key…" : label;
  };
  button.ariaLabel = `Change the key ${label} of ${lane}`;
  button.onclick = () => {
    button.focus(); // Safari does not focus a button that is clicked.
    listen(true);
  };
  button.onblur = () => listen(false);
  button.onkeydown = (event) => {
    if (button.ariaPressed !== "true" || event.code === "Tab" || event.repeat) return;
    event.preventDefault();
    event.stopPropagation();
    listen(false);
    // Firefox would take the release of Space for another click.
    button.addEventListener("keyup", (release) => release.preventDefault(), { once: true });
    model.send({ old: key, new: event.code });
  };
  listen(false);
  return button;
}

export default {
  /** @param {{model: any, el: HTMLElement}} props */
  render({ model, el }) {
    const lanes = document.createElement("div");
    const reset = Object.assign(document.createElement("button"), { textContent: "Reset keys" });
    reset.onclick = () => model.send({});
    const draw = () => {
      const focused = [...el.querySelectorAll("button")].findIndex((button) => button.matches(":focus"));
      lanes.replaceChildren(reset);
      for (const [lane, keys] of /** @type {[string, [string, string][]][]} */ (model.get("lanes"))) {
        lanes.insertBefore(document.createElement("span"), reset).append(lane, ...keys.map((key) => keyButton(model, lane, ...key)));
      }
      el.querySelectorAll("button")[focused]?.focus();
    };
    el.classList.add("rhythmlab-keys");
    el.append(Object.assign(document.createElement("span"), { textContent: "Keys" }), lanes);
    model.on("change:lanes", draw);
    draw();
  },
};
