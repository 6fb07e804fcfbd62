// A page that only follows the server: a scoreboard, a watched match, a group.

import { Connection } from "./connection.js";
import { showWhen } from "./dom.js";

const connection = new Connection({
  draw: () => showWhen(["match", connection.outbox.offline && "offline"], connection.state.sweeps),
});
connection.start();
