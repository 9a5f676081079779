import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@wavedeck/protocol";
import { medians } from "./measure.ts";
import { aFrame, barePage, busyShare, eventToPainted, inBrowser } from "./page.ts";
import { measured } from "./report.ts";

async function connect(url: string): Promise<Client> {
  const { host, search } = new URL(url);
  const socket = new WebSocket(`ws://${host}/rpc${search}`);
  const client = new Client((json) => socket.send(json));
  socket.addEventListener("message", ({ data }) => client.receive(data));
  await once(socket, "open");
  return client;
}

/** The sessions write 1,000 words a second between them, and each calls a tool after every 40. */
export const liveBoard = inBrowser(async ({ box, model, size }, browser, url) => {
  let step = 0;
  model.otherwise(() => ({
    text: (async function* () {
      for (let word = 0; word < 40; word++) yield await sleep(size, "word ");
    })(),
    calls: [{ name: "TodoWrite", input: { todos: [{ content: `Step ${step++}`, status: "in_progress" }] } }],
  }));
  const client = await connect(url);
  for (let number = 0; number < size; number++) {
    const { sessionId } = await client.request("session/create", { cwd: box.project });
    await client.request("session/send", { sessionId, prompt: { text: `Task ${number}` } });
    await sleep(2000 / size);
  }
  const bare = await barePage(browser);
  const idle = await busyShare(bare, sleep(1000));
  await bare.close();

  const page = await browser.newPage();
  await page.goto(url);
  const toggle = (): Promise<void> => page.getByRole("button", { name: "Board", exact: true }).click();
  const shown = `document.querySelector('.board-column[data-status="running"]:has(.card) h2')?.textContent.endsWith(" ${size}")`;
  const { opened } = await medians(
    {
      async opened() {
        const took = await eventToPainted(page, "pointerdown", shown, toggle);
        await toggle();
        return took;
      },
    },
    5,
  );
  await toggle();
  const busy = await busyShare(page, sleep(4000));
  const work = `The board with ${size} live sessions`;
  return [
    { work: `${work}: click to painted`, unit: "ms", ours: opened, floor: aFrame, goal: 75 },
    { work: `${work}: main thread busy`, unit: "%", ours: busy, floor: measured("bare page", idle), goal: 25 },
  ];
});
