"""The benchmark's receipt as a Maizzle project."""

import json
import os
import shutil
import subprocess

from tests.benchmarks.projects import receipt_context
from tests.support.projects import write_file

PACKAGES = ["@maizzle/framework@6.1.7", "maizzle@1.2.4"]

# With checks on, Maizzle downloads data; its own Layout links to a font host.
CONFIG = "export default {{ server: {{ checks: false, host: '127.0.0.1', port: {port} }} }}\n"
LAYOUT = """\
<script setup>
import strings from "../locales/en.json"
</script>
<template>
  <Html>
    <Head><style>@import "@maizzle/tailwindcss";</style></Head>
    <Body class="bg-slate-100">
      <Container class="max-w-xl bg-white">
        <Text>layout-marker</Text>
        <slot />
        <Text>{{ strings.footer }}</Text>
      </Container>
    </Body>
  </Html>
</template>
"""
MAIL = """\
<script setup>
const order = CONTEXT
</script>
<template>
  <Shell>
    <Heading class="text-2xl">Your receipt mail-marker</Heading>
    <Text>Hello {{ order.name }},</Text>
    <Row v-for="line in order.lines">
      <Column class="w-2/3"><Text>{{ line.quantity }} × {{ line.name }}</Text></Column>
      <Column class="w-1/3"><Text class="text-right">{{ line.price }}</Text></Column>
    </Row>
    <Button :href="order.url">View my order</Button>
  </Shell>
</template>
"""


def write_maizzle_project(folder, mails, port):
    """Install Maizzle in `folder`, once, and return the command that serves it."""
    write_file(folder / "package.json", '{"type": "module", "private": true}')
    if not (folder / "node_modules").exists():
        quiet = os.environ | {"npm_config_update_notifier": "false"}
        install = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--no-save", *PACKAGES]
        subprocess.run(install, cwd=folder, env=quiet, check=True)
    write_file(folder / "maizzle.config.js", CONFIG.format(port=port))
    write_file(folder / "components/Shell.vue", LAYOUT)
    write_file(folder / "locales/en.json", '{"footer": "fr catalog-marker"}')
    shutil.rmtree(folder / "emails", ignore_errors=True)
    for number in range(mails):
        mail = MAIL.replace("CONTEXT", json.dumps(receipt_context(number)))
        write_file(folder / f"emails/mail_{number}.vue", mail)
    return ["node", "node_modules/@maizzle/framework/bin/maizzle.mjs", "serve"]
