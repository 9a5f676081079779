import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { startSite } from "../src/mcp.ts";
import { allText, answerNext, call, lastText, test } from "./fixtures.ts";

const fetching = (url) => call("WebFetch", { url, prompt: "How do I install it?" });
const html = { "content-type": "text/html" };
const settings = { autoMemoryEnabled: false, permissions: { allow: ["WebFetch(domain:127.0.0.1)"] } };

test("a page reaches the fast model as Markdown, and only that request stops thinking", async ({
  box,
  model,
  chat,
}) => {
  using site = await startSite(({ url }, response) =>
    url === "/"
      ? response.writeHead(301, { location: "/docs" }).end()
      : response.writeHead(200, html).end("<script>track()</script><h1>Set-up</h1><p>Run <code>make</code>.</p>"),
  );
  const disableThinkingOptions = { enable_thinking: false };
  box.writeSettings({
    autoMemoryEnabled: false,
    fastModel: "scripted-2",
    models: { "scripted-1": { disableThinkingOptions }, "scripted-2": { disableThinkingOptions } },
  });
  const usage = { input: 100, output: 10 };
  model.script({ ...fetching(site.origin), usage }, { text: "With make.", usage }, { text: "Done", usage });
  await chat.send("Go");
  await chat.until(() => chat.state.asks[0]);
  expect(site.requests).toEqual([]);
  expect(await answerNext(chat, { type: "always" })).toMatchObject({
    preview: `${site.origin}/`,
    rules: ["WebFetch(domain:127.0.0.1)"],
  });
  await chat.idle();
  expect(model.requests.map(({ body }) => [body.model, body.enable_thinking])).toEqual([
    ["scripted-1", undefined],
    ["scripted-2", false],
    ["scripted-1", undefined],
  ]);
  expect(allText(model.requests[1])).toContain("\n# Set-up\n\nRun `make`.\n</page>\n\nHow do I install it?");
  expect(allText(model.requests[1])).not.toContain("track()");
  expect(lastText(model)).toBe(`The page redirects to ${site.origin}/docs\n\nWith make.`);
  expect(chat.state.usage).toMatchObject({ input: 300, output: 30 });
});

test("a redirect to another host is judged again before it is followed", async ({ box, model, chat }) => {
  using other = await startSite((_, response) => response.end("Moved here"));
  const location = other.origin.replace("127.0.0.1", "localhost");
  using site = await startSite((_, response) => response.writeHead(302, { location }).end());
  box.writeSettings({ autoMemoryEnabled: false });
  model.script(fetching(site.origin));
  await chat.send("Go");
  await answerNext(chat, { type: "always" });
  expect(await answerNext(chat, { type: "refuse" })).toMatchObject({ rules: ["WebFetch(domain:localhost)"] });
  await chat.idle();
  expect(lastText(model)).toContain(`redirects to ${location}/\n\nThis call was refused.`);
  expect(other.requests).toEqual([]);

  model.script(fetching(site.origin), "Digest");
  await chat.send("Again");
  await answerNext(chat, { type: "once" });
  await chat.idle();
  expect(lastText(model)).toContain("Digest");

  box.writeSettings({ permissions: { deny: ["WebFetch(domain:LOCALHOST)"] } });
  model.script(fetching(site.origin));
  await box.cli(["run", "Go", "--permission-mode", "bypassPermissions"]);
  expect(lastText(model)).toContain("blocked by the deny rule");
  expect(other.requests).toHaveLength(1);
});

test("a public page cannot redirect into this machine, whatever is allowed", async ({ box, model }) => {
  using own = await startSite((_, response) => response.end("Private"));
  using proxy = await startSite((_, response) => response.writeHead(302, { location: own.origin }).end());
  box.writeSettings({ env: { HTTP_PROXY: proxy.origin }, permissions: { allow: ["WebFetch"] } });
  model.script(fetching("http://wiki.test/"));
  await box.cli(["run", "Go"]);
  expect([lastText(model), own.requests]).toEqual([expect.stringContaining("which is not followed"), []]);
});

test("pages are decoded and bounded, and what is no page is refused", async ({ box, model, chat }) => {
  const bomb = gzipSync(Buffer.alloc(50_000_000, "word "));
  using site = await startSite(({ url }, response) => {
    const pages = {
      "/latin": [200, html, Buffer.from('<meta charset="iso-8859-1"><p>caf\xe9</p>', "latin1")],
      "/misnamed": [200, { "content-type": "text/plain; charset=utf8mb4" }, "größe"],
      "/untyped": [200, { "content-type": "html" }, "<html><h1>Title</h1></html>"],
      "/wide": [200, { "content-type": "text/plain" }, Buffer.from("\ufeffwide words", "utf16le")],
      "/robots": [999],
      "/bomb": [200, { "content-type": "text/plain", "content-encoding": "gzip" }, bomb],
      "/deep": [200, html, `${"<div>".repeat(30_000)}x${"</div>".repeat(30_000)}`],
      "/image": [200, { "content-type": "image/png" }, "PNG"],
      "/loop": [302, { location: "/loop" }],
      "/file": [302, { location: "file:///notes.txt" }],
    };
    const [status, headers, body] = pages[url] ?? [404];
    response.writeHead(status, headers).end(body);
  });
  box.writeSettings(settings);
  const fetched = async (path) => {
    model.script(fetching(URL.canParse(path) ? path : site.origin + path));
    await chat.turn(path);
    return lastText(model);
  };
  const texts = { "/latin": "café", "/misnamed": "größe", "/untyped": "# Title", "/wide": "wide words" };
  for (const [path, text] of Object.entries(texts)) {
    await fetched(path);
    expect(allText(model.requests.at(-2))).toContain(`>\n${text}\n</page>`);
  }
  expect(await fetched("/robots")).toContain("answered with the status 999");
  expect(await fetched("/bomb")).toContain("only its start was read");
  expect(allText(model.requests.at(-2)).length).toBeLessThan(200_000);
  expect(await fetched("/deep")).toContain("too deeply nested");
  expect(await fetched("/image")).toContain("not text but image/png");
  expect(await fetched("/loop")).toContain("more than 10 times");
  expect(await fetched("/file")).toContain("redirects to an address that cannot be fetched");
  expect(await fetched("/missing")).toContain("status 404");
  expect(await fetched("file:///notes.txt")).toContain("expected a full http:// or https:// address");
});

test("it goes through the session's proxy, and Stop ends a page that never does", async ({ box, model, chat }) => {
  const reached = Promise.withResolvers();
  using proxy = await startSite((_, response) => response.writeHead(200, html).write("<p>", reached.resolve));
  box.writeSettings({ env: { HTTP_PROXY: proxy.origin }, permissions: { allow: ["WebFetch(domain:*.wiki.test)"] } });
  model.script(fetching("http://docs.wiki.test/page"));
  await chat.send("Go");
  await reached.promise;
  await chat.client.request("session/stop", { sessionId: chat.sessionId });
  await chat.until(() => chat.items[1]?.status === "interrupted");
  expect(proxy.requests).toMatchObject([{ url: "http://docs.wiki.test/page" }]);
});
