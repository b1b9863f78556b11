// The ratings page, shown in place of the calculator, so that Back finds the result still there.

import { request, url } from "../api.js";
import { $ } from "../dom.js";
import { attempt } from "./progress.js";

const HASH = "#ratings";

function show(content) {
  $("#ratings-view").replaceChildren(...content);
  document.body.classList.toggle("at-ratings", content.length > 0);
}

async function follow() {
  if (location.hash !== HASH) return show([]);
  const page = new DOMParser().parseFromString(await (await request("feedback")).text(), "text/html");
  if (location.hash !== HASH) return;
  show([...page.querySelectorAll("main > :not(noscript)")]);
  scrollTo(0, 0);
}

/** While `hasResult()`, links to the ratings stay within this page, as do those back from them. */
export function keepResultBehindRatings(hasResult) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a")?.href;
    if (!hasResult() || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link === url("feedback").href) location.hash = HASH;
    else if (link === url("").href && location.hash === HASH) history.back();
    else return;
    event.preventDefault();
  });
  addEventListener("hashchange", () => attempt(follow));
  if (location.hash === HASH) location.replace(url("feedback"));
}
