// The lab keeps a student's files in the browser. Ask it not to clear them, and say if it refuses.

const KEPT =
  "Your work is saved in this browser, but the browser may clear it when its disk is full, " +
  "or after some days away. Download your work with the last cell of a notebook.";
const NOT_KEPT =
  "This page cannot save plays or settings, because it is not on https or is in a private " +
  "window. Open it in a normal window, on https.";

/** @param {string} text */
function warn(text) {
  const note = Object.assign(document.createElement("div"), { role: "status", id: "storage-note" });
  note.style.cssText = `position: fixed; z-index: 10000; right: 12px; bottom: 32px;
    max-width: min(340px, 100vw - 48px); padding: 12px; border-radius: 8px;
    background: #2f2761; color: #f4f1ff; font: 14px/1.4 system-ui, sans-serif`;
  const close = Object.assign(document.createElement("button"), { textContent: "OK" });
  close.style.cssText = "display: block; margin: 8px 0 0 auto; min-width: 64px; min-height: 44px";
  close.onclick = () => {
    note.remove();
    sessionStorage.setItem("rhythmlab storage note", "read");
  };
  note.append(text, close);
  if (!sessionStorage.getItem("rhythmlab storage note")) document.body.append(note);
}

// Python reaches the browser's storage through a service worker.
if (!navigator.serviceWorker) warn(NOT_KEPT);
else navigator.storage.persist().then((granted) => granted || warn(KEPT));
