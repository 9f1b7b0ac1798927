/** Builds dist/: the Go core, its vector kernels and the shipped value models with their scouts. It needs Go. */
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import wabt from "wabt";
import { kernels } from "./kernels.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
mkdirSync("dist", { recursive: true });

execFileSync("go", ["build", "-buildmode=c-shared", "-tags=hostsimd", "-trimpath", "-ldflags=-s -w", "-o", "dist/core.wasm", "./wasm"],
  { stdio: "inherit", env: { ...process.env, GOOS: "wasip1", GOARCH: "wasm", CGO_ENABLED: "0" } });

const module = (await wabt()).parseWat("kernels.wat", kernels);
module.validate();
writeFileSync("dist/kernels.wasm", module.toBinary({}).buffer);

for (const rules of ["standard", "queens", "wrap"]) {
  for (const name of [`${rules}-value.safetensors`, `${rules}-scout.safetensors`]) {
    copyFileSync(`../../models/shipped/weights/${name}`, `dist/${name}`);
  }
}
