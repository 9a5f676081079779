import { finished } from "../harness.ts";
import { HostView } from "../host-view.ts";
import { Sshd } from "../sshd.ts";
import { Watcher } from "../watcher.ts";
import { medians, type Suite, timed } from "./measure.ts";
import { measured } from "./report.ts";

export const warmHost: Suite = async ({ box, model }) => {
  const sshd = await Sshd.start(box);
  try {
    sshd.connect(model);
    const view = new HostView(box.stdio().client, sshd.alias);
    await view.connect();
    const chat = await Watcher.create(await view.open(), { cwd: sshd.project });
    await chat.turn("Hello");
    const { ours, bare } = await medians({
      async ours() {
        await view.local.request("host/disconnect", { host: sshd.alias });
        return timed(async () => {
          await view.connect();
          await Watcher.attach(await view.open(), chat.sessionId);
        });
      },
      bare: () => timed(() => finished(box.spawn("ssh", ["-n", sshd.alias, "true"]))),
    });
    const floor = measured("`ssh host true`", bare);
    return [{ work: "Attach to a session on a warm SSH host", unit: "ms", ours, floor, goal: 2 * bare }];
  } finally {
    await sshd.dispose();
  }
};
