// What the demo does in the browser. page.py ties each of these to an event.
window.demoPage = (() => {
  const KEY = "drop-multispan texts";
  const byId = id => document.getElementById(id);

  // Gradio reloads the page when a lost connection comes back, so the tab keeps the question and the passage.
  // A browser may forbid storage or run out of it, and the page then works without.
  function keep(texts) {
    try {
      sessionStorage.removeItem(KEY);
      sessionStorage.setItem(KEY, JSON.stringify(texts));
    } catch {}
  }

  function kept() {
    try {
      return JSON.parse(sessionStorage.getItem(KEY)) ?? ["", ""];
    } catch {
      return ["", ""];
    }
  }

  function bringIntoView() {
    const result = byId("result");
    result.scrollIntoView({ block: result.getBoundingClientRect().top < 0 ? "start" : "nearest" });
  }

  // Or a marked cell could lie beyond a phone's edge.
  function shrinkToFit(table) {
    const room = table.parentElement.clientWidth, width = table.offsetWidth;
    if (width > room + 1) table.style.zoom = 0.95 * room / width;
  }

  function showResult() {
    if (!byId("summary")) return;
    byId("announcement").textContent = Array.from(byId("summary").children, line => line.textContent).join("\n");
    byId("result").querySelectorAll("figure table").forEach(shrinkToFit);
    if (byId("answer") || byId("summary").querySelector(".note")) bringIntoView();
  }

  return { keep, kept: kept(), awaitResult: bringIntoView, showResult };
})();
