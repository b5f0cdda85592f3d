// Each query key (?after, ?phone) becomes a class. render.sh reads data-height.
const root = document.documentElement;
root.classList.add(...new URLSearchParams(location.search).keys());
addEventListener("load", () => { root.dataset.height = Math.ceil(document.body.getBoundingClientRect().height); });
