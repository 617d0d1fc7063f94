"""The fonts that a browser finds. The pages bring none, and each computer has its own."""

import os
from typing import NamedTuple

_CONFIG = """<fontconfig>
  <match>
    <test name="family" qual="first" compare="contains"><string>monospace</string></test>
    <edit name="family" mode="assign_replace" binding="strong"><string>{monospace}</string></edit>
  </match>
  <match>
    <test name="family" qual="first" compare="not_eq"><string>{monospace}</string></test>
    <edit name="family" mode="assign_replace" binding="strong"><string>{text}</string></edit>
  </match>
  <include>/etc/fonts/fonts.conf</include>
</fontconfig>"""


class Fonts(NamedTuple):
    text: str
    monospace: str

    def environment(self, folder):
        """In which a program on Linux gets one of these two, whichever font it asks for."""
        config = folder / "fonts.conf"
        config.write_text(_CONFIG.format(**self._asdict()))
        return os.environ | {"FONTCONFIG_FILE": str(config)}


USUAL = Fonts("DejaVu Sans", "DejaVu Sans Mono")
