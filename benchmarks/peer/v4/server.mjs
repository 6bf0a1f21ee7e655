// PostGraphile 4 as it would run in production. Usage: node server.mjs --port PORT
import { createSecretKey } from "node:crypto";
import { createServer } from "node:http";
import { NodePlugin } from "graphile-build";
import { postgraphile } from "postgraphile";

// Given as text, the secret would be parsed for each request.
const secret = createSecretKey(process.env.JWT_SECRET, "utf8");
const handler = postgraphile(process.env.DATABASE_URL, process.env.SCHEMA, {
  simpleCollections: "only",
  dynamicJson: true,
  disableQueryLog: true,
  graphiql: false,
  skipPlugins: [NodePlugin],
  jwtSecret: (_header, give) => give(null, secret),
});
createServer(handler).listen(Number(process.argv.at(-1)), "127.0.0.1");
