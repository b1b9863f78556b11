// The ratings page, shown in place of the calculator, so that Back finds the result still there.

import { request, url } from "../api.js";
import { $ } from "../dom.js";
import { attempt } from "./progress.js";

const HASH = "#ratings";

function show(content) {
  const isAway = content.length > 0;
  $("#ratings-view").replaceChildren(...content);
  document.body.classList.toggle("at-ratings", isAway);
  for (const link of document.querySelectorAll("nav a")) {
    if (link.href === url(isAway ? "feedback" : "").href) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
}

async function follow() {
  if (location.hash !== HASH) return show([]);
  const page = new DOMParser().parseFromString(await (await request("feedback")).text(), "text/html");
  if (location.hash !== HASH) return;
  show([...page.querySelectorAll("main > :not(noscript)")]);
  scrollTo(0, 0);
}

export const leaveRatings = () => location.hash === HASH && history.back();

/** While `hasResult()`, links to the ratings stay within this page, as do those back from them. */
export function keepResultBehindRatings(hasResult) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a")?.href;
    if (!hasResult() || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link === url("feedback").href) location.hash = HASH;
    else if (link === url("").href && location.hash === HASH) leaveRatings();
    else return;
    event.preventDefault();
  });
  addEventListener("hashchange", () => attempt(follow));
  if (location.hash === HASH) location.replace(url("feedback"));
}
