// node server.js file|memory FOLDER
const { readFileSync } = require("node:fs");
const { gzipSync } = require("node:zlib");
const { FlatFile, Server } = require("boardgame.io/server");
const { game } = require("./game.js");

const [store, dir] = process.argv.slice(2);
const server = Server({ games: [game], origins: false, db: store === "file" ? new FlatFile({ dir }) : undefined });

for (const [path, file, type] of [["/t/:match", "page.html", "html"], ["/client.js", "client.min.js", "js"]]) {
  const body = gzipSync(readFileSync(file), { level: 9 });
  server.router.get(path, (context) => {
    context.set("Content-Encoding", "gzip");
    Object.assign(context, { type, body });
  });
}

// The port is handed to Node's `listen`, which also takes a host this way.
server.run({ port: { host: "127.0.0.1", port: 0 } }).then(({ appServer }) => {
  console.log(`127.0.0.1:${appServer.address().port}`);
});
