"""Makes RunTwiceChinese.ttf: the characters of ../languages/zh.po, from Noto Sans CJK SC.

    pip install fonttools
    python resources/fonts/make_chinese.py /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc

reportlab embeds only TrueType outlines. The name is new, so that it never stands in for a computer's whole Noto.
"""

import sys
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

HERE = Path(__file__).parent
SIMPLIFIED_CHINESE = 2  # its place in the collection

noto = TTFont(sys.argv[1], fontNumber=SIMPLIFIED_CHINESE)
text = (HERE.parent / "languages" / "zh.po").read_text(encoding="utf-8") + "中文"
names = {code: noto.getBestCmap()[code] for code in sorted(map(ord, set(text))) if code >= 0x3000}
glyphs = {}
for name in [".notdef", *names.values()]:
    pen = TTGlyphPen(None)
    noto.getGlyphSet()[name].draw(Cu2QuPen(pen, 1, reverse_direction=True))
    glyphs[name] = pen.glyph()

font = FontBuilder(noto["head"].unitsPerEm)
font.setupGlyphOrder(list(glyphs))
font.setupCharacterMap(names)
font.setupGlyf(glyphs)
font.setupHorizontalMetrics({name: noto["hmtx"][name] for name in glyphs})
font.setupHorizontalHeader(ascent=969, descent=-241)  # as Inter's, so that a line is as tall in either
font.setupOS2(sTypoAscender=969, sTypoDescender=-241, usWinAscent=969, usWinDescent=241, fsType=0)
font.font["OS/2"].recalcUnicodeRanges(font.font)
font.font["OS/2"].setCodePageRanges({18})  # Simplified Chinese
notices = {"copyright": noto["name"].getDebugName(0), "licenseDescription": noto["name"].getDebugName(13)}
family = {"familyName": "RunTwice Chinese", "styleName": "Regular", "psName": "RunTwiceChinese"}
font.setupNameTable(family | notices)
font.setupPost()
font.save(HERE / "RunTwiceChinese.ttf")
