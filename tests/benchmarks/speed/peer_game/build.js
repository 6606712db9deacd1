// Minifies the client. A bundler alone keeps the debug panel and the bots, so they are cut out here.
const withoutDebugPanel = {
  name: "without-debug-panel",
  setup(build) {
    build.onLoad({ filter: /boardgame\.io.dist.esm.(Debug|ai)-\w+\.js$/ }, () => ({ contents: "export const D = null" }));
  },
};

require("esbuild").build({
  entryPoints: ["client.js"],
  outfile: "client.min.js",
  bundle: true,
  minify: true,
  define: { "process.env.NODE_ENV": '"production"' },
  plugins: [withoutDebugPanel],
  logLevel: "error",
});
