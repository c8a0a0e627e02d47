// Keeps the open notebook and its file in step: saves it before a download or an upload, and
// reloads it after an upload. Otherwise its next autosave would offer to overwrite the upload.

import { Kernel } from "../../ui/kernel.js";
import { make } from "../../ui/make.js";

/** The names of the other notebooks that may be open, in this browser tab or in another.
 * @param {any} context The notebook's document context, in JupyterLab or Notebook 7. */
async function otherNotebooks(context) {
  const sessions = context.sessionContext.sessionManager;
  await sessions.refreshRunning();
  const paths = [...sessions.running()]
    .map(({ path }) => path)
    .filter((path) => path !== context.path);
  const tabs = [...document.querySelectorAll(".lm-DockPanel-tabBar .lm-TabBar-tabLabel")].map(
    (tab) => tab.textContent,
  );
  const own = tabs.indexOf(nameOf(context.path));
  return [...paths.map(nameOf), ...tabs.filter((_, index) => index !== own)];
}

/** @param {string} path */
const nameOf = (path) => path.split("/").at(-1) ?? "";

/** The reload removes the panel, so its message needs a place of its own. @param {string} text */
function announce(text) {
  const button = make("button", {}, "OK");
  const dialog = make("dialog", { className: "rhythmlab-uploaded" }, make("p", {}, text), button);
  dialog.onkeydown = (event) => event.stopPropagation();
  button.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

export default {
  /** @param {{model: any, el: HTMLElement, signal: AbortSignal}} props */
  render({ model, el, signal }) {
    const context = model.widget_manager?.context; // Other front ends have none.
    el.hidden = true;

    let isSaved = false;
    /** @param {MouseEvent} event */
    const saveFirst = async (event) => {
      const button =
        event.target instanceof Element && event.target.closest(".rhythmlab-download button");
      if (
        !(button instanceof HTMLElement) ||
        !el.closest(".rhythmlab-panel")?.contains(button) ||
        isSaved
      )
        return;
      event.stopPropagation();
      await context.save().catch(() => {}); // The kernel adds any checked answer that is missing.
      isSaved = true;
      button.click();
      isSaved = false;
    };
    if (context) window.addEventListener("click", saveFirst, { capture: true, signal });

    const kernel = new Kernel(model);
    kernel.on("reload", async ({ text }) => {
      await context.revert();
      announce(text);
    });
    kernel.on("save", async () => {
      try {
        await context.save();
        const others = await otherNotebooks(context);
        kernel.tell("saved", { current: nameOf(context.path), others });
      } catch {
        kernel.tell("saved"); // Any notebook may be open.
      }
    });
  },
};
