// PostGraphile 5 as it would run in production, with version 4's names. Usage: node server.mjs --port PORT
import { createSecretKey } from "node:crypto";
import { createServer } from "node:http";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PgLazyJWTPreset } from "postgraphile/presets/lazy-jwt";
import { makeV4Preset } from "postgraphile/presets/v4";

const service = makePgService({
  connectionString: process.env.DATABASE_URL,
  schemas: [process.env.SCHEMA],
  pubsub: false,
});
const handler = postgraphile({
  extends: [makeV4Preset({ simpleCollections: "only", dynamicJson: true, graphiql: false }), PgLazyJWTPreset],
  disablePlugins: ["NodePlugin"],
  pgServices: [service],
  // Given as text, the secret would be parsed for each request.
  grafserv: { pgJwtSecret: createSecretKey(process.env.JWT_SECRET, "utf8") },
}).createServ(grafserv);
const server = createServer();
await handler.addTo(server);
server.listen(Number(process.argv.at(-1)), "127.0.0.1");
