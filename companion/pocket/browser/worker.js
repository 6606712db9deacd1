// Runs the app. It answers one request at a time, and only once what that changed is in storage.
import { download, startPython } from "./runtime.js";
import { Storage, Superseded } from "./storage.js";

const ROOT = new URL("..", import.meta.url);
const FOLDER = "/phone";
const storage = new Storage(ROOT.pathname);
let python, pocket;

function putBackStoredFiles() {
  const { FS } = python;
  for (const name of FS.readdir(FOLDER)) if (!name.startsWith(".")) FS.unlink(`${FOLDER}/${name}`);
  for (const [name, blocks] of storage.files) {
    const file = FS.open(`${FOLDER}/${name}`, "w");
    for (const block of blocks) FS.write(file, block, 0, block.length);
    FS.close(file);
  }
}

async function start() {
  const refused = (cause) => Promise.reject(new Error("noStorage", { cause }));
  let app;
  [python, app] = await Promise.all([startPython(), download("app.zip"), storage.load().catch(refused)]);
  python.unpackArchive(app, "zip", { extractDir: "/app" });
  python.FS.mkdir(FOLDER);
  putBackStoredFiles();
  pocket = python.runPython(`
    import sys
    sys.path.append("/app")
    from pathlib import Path
    from companion.pocket.app import Pocket
    lambda folder, prefix: Pocket(Path(folder), prefix)
  `)(FOLDER, ROOT.pathname.slice(0, -1));
}

function ask({ method, address, headers, body }, unsaved) {
  const given = [python.toPy(headers), python.toPy(body)];
  const reply = pocket.answer(method, address, ...given, unsaved);
  const plain = reply.toJs({ create_pyproxies: false, dict_converter: Object.fromEntries });
  for (const proxy of [reply, ...given]) proxy.destroy();
  const [status, replyHeaders, replyBody, from, toSave, update] = plain;
  return { status, headers: replyHeaders, body: replyBody, address: from, toSave, update };
}

async function answer(request) {
  const reply = ask(request, false);
  if (!reply.toSave.length) return reply;
  try {
    await storage.save(reply.toSave.map((name) => [name, python.FS.readFile(`${FOLDER}/${name}`)]));
    return reply;
  } catch (error) {
    if (error instanceof Superseded) throw new Error("elsewhere");
    pocket.close();
    putBackStoredFiles();
    pocket.open();
    return ask(request, true);
  }
}

let last = start();
onmessage = ({ data: request, ports: [port] }) => {
  last = last.then(() => answer(request)).then((reply) => port.postMessage(reply));
  last.catch((error) => postMessage({ problem: error.message, detail: String(error.cause ?? "") }));
};
