// Not a module: it must run before the first paint, or the page would flash in the wrong theme.
{
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
    dispatchEvent(new Event("themechange"));
  });
}
