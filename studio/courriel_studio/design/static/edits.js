// Asking the server for an edit of the selected element. It lands in the drafts, as one undo step.

import { change, say } from "../workspace/drafts.js";
import { landmarks, refreshPanel, scene, select, selected, withFieldsLocked } from "./selection.js";

/** `values` names an action of actions.py. Edits in a row with one `merge` are one undo step. */
export async function edit(values, { merge, on = selected() } = {}) {
  const body = new URLSearchParams(values);
  for (const [name, value] of Object.entries({ ...scene(), spots: on.spots ?? "", element: on.tag ?? "", ...landmarks(on) })) {
    if (!body.has(name)) body.set(name, value);
  }
  // The other actions change which element is where, so the fields wait for the panel that follows.
  const keepsPlaces = ["attribute", "reword"].includes(body.get("action"));
  return keepsPlaces ? send(body, merge) : withFieldsLocked(() => send(body, merge));
}

async function send(body, merge) {
  const answer = await change("/design/edit", body, { merge });
  if (answer?.textIsBehind) say("text-is-behind");
  if (typeof answer?.spots === "string") await select({ spots: answer.spots }, { open: true });
  else if (answer && !merge) await refreshPanel();
  return answer;
}
