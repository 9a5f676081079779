import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { generate } from "selfsigned";
import { expect, test, vi } from "vitest";
import { routeURL } from "../../src/models/http/address.ts";
import { proxyFor } from "../../src/models/http/proxy.ts";
import { ask, failure, firstRetry, home, KEY, listen, sayHi, scripted, serve, targetAt, text } from "./support.ts";

const altNames = [
  { type: 2, value: "model.test" },
  { type: 7, ip: "127.0.0.1" },
];
const pems = await generate([{ name: "commonName", value: "model.test" }], {
  keyType: "ec",
  algorithm: "sha256",
  notBeforeDate: new Date(Date.now() - 60_000),
  extensions: [{ name: "subjectAltName", altNames }],
});

const secureModel = () => listen(createSecureServer({ key: pems.private, cert: pems.cert }, sayHi));
const withEnv = (url, env) => targetAt(url, "openai-chat", { endpoint: { env } });

function trust() {
  writeFileSync(join(home, "ca.pem"), pems.cert);
  return { NODE_EXTRA_CA_CERTS: join(home, "ca.pem") };
}

/** Wants a login, and leads every tunnel to one port on loopback. */
async function startProxy(port) {
  const seen = [];
  const admits = ({ url, headers }) => seen.push(url) && headers["proxy-authorization"] === `Basic ${btoa("me:p@ss")}`;
  const server = createServer((request, response) =>
    admits(request) ? sayHi(request, response) : response.writeHead(407).end(),
  );
  server.on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (!admits(request)) return socket.end("HTTP/1.1 407 Login needed\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  const { url } = await listen(server);
  return { seen, anonymous: url, url: url.replace("//", "//me:p%40ss@") };
}

test.each([
  ["openai-chat", " https://h.test/v1/ ", "https://h.test/v1/route"],
  ["openai-chat", "https://h.test/v1/chat/completions?api-version=1", "https://h.test/v1/route?api-version=1"],
  ["openai-chat", "https://h.test", "https://h.test/route"],
  ["openai-chat", "localhost:11434/v1/models", "http://localhost:11434/v1/route"],
  ["openai-responses", "h.test/v1/responses", "https://h.test/v1/route"],
  ["anthropic", "https://h.test", "https://h.test/v1/route"],
  ["anthropic", "https://h.test/anthropic/v1/", "https://h.test/anthropic/v1/route"],
  ["anthropic", "https://h.test/own/messages", "https://h.test/own/route"],
])("%s reads the base URL %s", (api, baseURL, expected) => {
  expect(routeURL({ api, baseURL }, "/route").href).toBe(expected);
});

test.each(["", "not an address", "ftp://127.0.0.1"])("%j is a bad address", async (url) => {
  expect((await failure(ask(targetAt(url)))).code).toBe("badAddress");
});

test("custom headers win, and a key that HTTP cannot carry is explained", async () => {
  const { model, target } = await scripted("anthropic", { endpoint: { headers: { Authorization: "Own" } } });
  await ask(target);
  expect(model.requests[0].headers).toMatchObject({ authorization: "Own", "x-api-key": KEY });
  target.endpoint.apiKey = "密钥";
  expect((await failure(ask(target))).message).toContain("character");
});

test("a connection is reused, and replaced at once when the server has dropped it", async () => {
  let count = 0;
  const { url, sockets } = await serve((request, response) =>
    ++count === 3 ? request.socket.destroy() : sayHi(request, response),
  );
  const onRetry = vi.fn();
  for (const connections of [1, 1, 2]) {
    await ask(targetAt(url), undefined, { onRetry });
    expect(sockets.size).toBe(connections);
  }
  expect(onRetry).not.toHaveBeenCalled();
});

test.each([undefined, fetch])("redirects stay within the origin (%#)", async (fetch) => {
  const elsewhere = await serve(sayHi);
  const places = { near: "/moved", far: elsewhere.url, loop: "/loop" };
  const { url } = await serve((request, response) => {
    const location = places[request.url.split("/")[1]];
    return location ? response.writeHead(307, { location }).end() : sayHi(request, response);
  });
  const at = (path) => ask(targetAt(`${url}/${path}`, "openai-chat", { endpoint: { fetch } }));
  expect((await at("near")).blocks).toEqual([text("Hi")]);
  expect((await failure(at("far"))).code).toBe("wrongEndpoint");
  expect((await failure(at("loop"))).code).toBe("wrongEndpoint");
  expect(elsewhere.sockets.size).toBe(0);
});

test("a certificate is trusted only by the session that names it", async () => {
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
  const url = `https://127.0.0.1:${(await secureModel()).port}`;
  expect((await ask(withEnv(url, trust()))).blocks).toEqual([text("Hi")]);
  expect((await failure(ask(withEnv(url, {})))).code).toBe("certificate");
  const missing = await failure(ask(withEnv(url, { NODE_EXTRA_CA_CERTS: join(home, "none.pem") })));
  expect(missing.message).toContain("none.pem");
});

test("https to a plain port says to use http", async () => {
  const { port } = await serve(sayHi);
  expect((await failure(ask(targetAt(`https://127.0.0.1:${port}`)))).message).toContain("http://");
});

test("requests go through the proxy, with verification on, except to loopback", async () => {
  const proxy = await startProxy((await secureModel()).port);
  const env = { https_proxy: proxy.url, HTTP_PROXY: proxy.url };
  await ask(withEnv("https://model.test/v1", { ...env, ...trust() }));
  await ask(withEnv("http://model.test/v1", env));
  await ask(withEnv((await serve(sayHi)).url, env));
  expect(proxy.seen).toEqual(["model.test:443", "http://model.test/v1/chat/completions"]);
  expect((await failure(ask(withEnv("https://model.test/v1", env)))).code).toBe("certificate");
  expect((await failure(ask(withEnv("https://other.test/v1", { ...env, ...trust() })))).message).toContain(
    "another host",
  );
});

test.each(["http", "https"])("a proxy that wants a login or is down is named (%s)", async (scheme) => {
  const url = `${scheme}://model.test/v1`;
  const refused = await failure(ask(withEnv(url, { ALL_PROXY: (await startProxy(0)).anonymous })));
  expect([refused.code, refused.message]).toEqual(["proxy", expect.stringContaining("password")]);
  const server = createServer();
  const { port } = await listen(server);
  server.close();
  const { problem } = await firstRetry(withEnv(url, { ALL_PROXY: `me:hidden@127.0.0.1:${port}` }));
  expect([problem.code, problem.message]).toEqual(["proxy", expect.not.stringContaining("hidden")]);
});

test.each([
  ["https://api.corp.test", "other.test, CORP.test", false],
  ["https://api.corp.test", "*.corp.test", false],
  ["https://api.corp.test", ".corp.test:443", false],
  ["https://api.corp.test", "corp.test:8443", true],
  ["https://notcorp.test", "corp.test", true],
  ["https://corp.test", "*", false],
  ["https://192.0.2.7", "192.0.2.0/24", false],
  ["https://192.0.2.7", "192.0.2.0/30,192.0.2.0/99", true],
  ["https://[2001:db8::1]", "2001:db8::1", false],
  ["https://[::1]", "", false],
  ["https://localhost", "", false],
  ["https://127.0.0.1.corp.test", "", true],
])("%s with NO_PROXY=%s is proxied: %s", (url, NO_PROXY, proxied) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY }) !== undefined).toBe(proxied);
});
