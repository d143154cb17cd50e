"""Themes that are written to the theme contract."""

MIDNIGHT = """/* Dark, whatever the system is. */
:root {
  --hp-color-scheme: dark;
  --hp-page-bg: #001018; --hp-content-bg: #06222E; --hp-code-bg: #0d3340; --hp-rule: #356;
  --hp-text: #dfeef2; --hp-muted: #9db8c0; --hp-error: #ff9c8a;
  --hp-link: #5fd7c8; --hp-link-visited: #a6b6f0; --hp-focus: #fd5; --hp-vote: #8aa;
  --hp-bar-bg: #f2c14e; --hp-bar-text: #201800; --hp-bar-focus: #402;
  --hp-input-bg: #fff; --hp-input-text: #123; --hp-input-border: #478;
  --hp-font: ".Harbour Text", Optima; --hp-font-mono: Courier New;
  --hp-size-text: 13.5pt; --hp-size-title: 1.25em; --hp-size-meta: .9375rem; --hp-line: 1.5;
  --hp-content-width: 75%; --hp-indent: 0; --hp-mark-size: 32px
}
"""


def write_theme(machine, css, name="harbour", keys="theme_contract = 1\n", folder="packs"):
    manifest = (
        f'protocol = "HIPPO_V1"\nname = "{name}"\nkind = "theme"\nversion = "0.3.0"\n'
        f'description = "Deep water."\nauthors = ["The hippo project"]\nlicense = "MIT"\n{keys}'
    )
    for file, text in {"pack.toml": manifest, "README.md": "# Theme\n", "theme.css": css}.items():
        machine.write(f"{folder}/{name}/{file}", text)
    return machine.project / folder / name
