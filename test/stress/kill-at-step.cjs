// Preloaded into a command. Kills it just before its Nth step that makes a write last: N is KILL_AT_STEP.
const fs = require("node:fs");

let left = Number(process.env.KILL_AT_STEP);

function count(owner, name, isStep = () => true) {
  const original = owner[name];
  owner[name] = function (...args) {
    if (isStep(...args) && --left === 0) process.kill(process.pid, "SIGKILL");
    return original.apply(this, args);
  };
}

for (const name of ["appendFileSync", "fsyncSync", "renameSync", "symlinkSync"]) count(fs, name);

const { dlopen } = process;
process.dlopen = (addon, ...rest) => {
  dlopen(addon, ...rest);
  const { DatabaseSync } = addon.exports;
  if (!DatabaseSync) return;
  addon.exports = {
    // biome-ignore lint/complexity/useArrowFunction: it is called with new
    DatabaseSync: function (...args) {
      const connection = new DatabaseSync(...args);
      Object.defineProperty(connection, "exec", { value: connection.exec, writable: true });
      count(connection, "exec", (sql) => sql === "COMMIT");
      return connection;
    },
  };
};
