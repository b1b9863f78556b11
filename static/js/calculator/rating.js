// The five-point question under each estimate. A result keeps its own answer, sent or not.

import { postJson, url } from "../api.js";
import { $, html } from "../dom.js";

const form = $("#rating");
const status = $("#rating-status");
const BLANK = { rating: "", comment: "" };

// By `estimate_id`, which is the same whenever the same pixels meet the same model.
const answers = new Map();
let answer = null;

/** A random code for this browser, so that two people's ratings of one picture both count. */
function rater() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    return (localStorage.rater ??= fresh);
  } catch {
    return (rater.forThisVisit ??= fresh);
  }
}

const isSame = (one, other) => one.rating === other.rating && one.comment === other.comment;

function report(className, ...content) {
  status.className = className;
  status.replaceChildren(...content);
}

function showState() {
  const { draft, sent, failure } = answer;
  if (failure) report("notice error", `Not sent. ${failure}`);
  else if (!isSame(draft, sent)) report("unsent", sent.rating ? "This change has not been sent." : "Not sent yet.");
  else if (!sent.rating) report("");
  else report("saved", "Thank you, your rating is saved. ", html("a", { href: url("feedback") }, "See all ratings"));
}

export function askRating(id) {
  if (!answers.has(id)) answers.set(id, { id, draft: BLANK, sent: BLANK });
  answer = answers.get(id);
  for (const choice of form.elements.rating) choice.checked = choice.value === answer.draft.rating;
  form.elements.comment.value = answer.draft.comment;
  showState();
}

form.addEventListener("input", () => {
  Object.assign(answer, { draft: { ...BLANK, ...Object.fromEntries(new FormData(form)) }, failure: null });
  showState();
});

// One at a time, so that the last to be sent is the last to be stored.
let sending = Promise.resolve();
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [rated, { draft }] = [answer, answer];
  report("", "Sending…");
  sending = sending
    .then(() => postJson("feedback", { estimate_id: rated.id, rater: rater(), ...draft }))
    .then(
      () => Object.assign(rated, { sent: draft, failure: null }),
      (error) => (rated.failure = error.message),
    )
    .then(showState);
});
