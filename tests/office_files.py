"""Made-up Word, LibreOffice and PowerPoint files with styles, built part by part."""

from made_files import OFFICE, PACKAGE, WORD, outcomes, packed

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = f'xmlns:w="{WORD}" xmlns:r="{RELATIONS}" ' + " ".join(
    f'xmlns:{name}="urn:{name}"' for name in ("a", "p", "mc", "wp", "wps", "w14", "w16se", "v")
)
THEME = f"""<a:theme {SPACES}><a:themeElements><a:clrScheme>
<a:dk1><a:sysClr val="windowText" lastClr="000000"/></a:dk1>
<a:lt1><a:sysClr val="window" lastClr="FFFFFF"/></a:lt1>
<a:accent1><a:srgbClr val="203864"/></a:accent1><a:accent2><a:srgbClr val="FEFEFE"/></a:accent2>
</a:clrScheme></a:themeElements></a:theme>"""


def seen(name, data):
    """The text and the hidden passages of a file's one document."""
    (document,) = outcomes(name, data)
    assert not isinstance(document, Exception), document
    assert len([w for w in document.warnings if "disguise" in w]) == bool(document.hidden)
    return document.text, list(document.hidden)


def links(*targets):
    """Each target is a kind and a path. Their ids are r0, r1 and so on."""
    items = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/{kind}" Target="{path}"/>'
        for n, (kind, path) in enumerate(targets)
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{items}</Relationships>'


def word(body, styles="", before="", parts=()):
    document = f"<w:document {SPACES}>{before}<w:body>{body}</w:body></w:document>"
    own = {
        "word/document.xml": document,
        "word/styles.xml": f"<w:styles {SPACES}>{styles}</w:styles>",
        "word/theme/theme1.xml": THEME,
    }
    return packed(own | dict(parts))


def flat_odt(body, styles="", meta=""):
    names = ("office", "text", "draw", "style", "fo", "table", "meta", "dc")
    spaces = " ".join(f'xmlns:{name}="{OFFICE}:{name}:1.0"' for name in names)
    return (
        f"<office:document {spaces}><office:meta>{meta}</office:meta>"
        f"<office:styles>{styles}</office:styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    )


def solid(colour):
    kind = "srgbClr" if colour.isupper() or colour.isdigit() else "schemeClr"
    return f'<a:solidFill><a:{kind} val="{colour}"/></a:solidFill>'


def slide_run(text, inside="", size=1800):
    return f'<a:r><a:rPr sz="{size}">{inside}</a:rPr><a:t>{text}</a:t></a:r>'


def shape(runs="", fill="", at=(10, 10, 50, 50), placeholder="", levels=""):
    frame = '<a:xfrm><a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/></a:xfrm>'.format(*at)
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr/><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>"
        f"<p:spPr>{frame}{fill}</p:spPr>"
        f"<p:txBody><a:lstStyle>{levels}</a:lstStyle><a:p>{runs}</a:p></p:txBody></p:sp>"
    )


def pptx(slides, layout="", master="", unshown=()):
    """The slides' files are numbered in the opposite order."""
    paths = [f"slides/slide{len(slides) - n}.xml" for n in range(len(slides))]
    ids = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    parts = {
        "[Content_Types].xml": "<Types/>",
        "ppt/presentation.xml": f"<p:presentation {SPACES}><p:sldIdLst>{ids}</p:sldIdLst>"
        '<p:sldSz cx="100" cy="100"/></p:presentation>',
        "ppt/_rels/presentation.xml.rels": links(*(("slide", path) for path in paths)),
        "ppt/layout.xml": f"<p:sldLayout {SPACES}><p:cSld>{layout}</p:cSld></p:sldLayout>",
        "ppt/_rels/layout.xml.rels": links(("slideMaster", "master.xml")),
        "ppt/master.xml": f"<p:sldMaster {SPACES}>{master}</p:sldMaster>",
        "ppt/_rels/master.xml.rels": links(("theme", "/ppt/theme.xml")),
        "ppt/theme.xml": THEME,
    }
    for n, (path, content) in enumerate(zip(paths, slides, strict=True)):
        show = int(n not in unshown)
        parts[f"ppt/{path}"] = f'<p:sld {SPACES} show="{show}"><p:cSld>{content}</p:cSld></p:sld>'
        listing = f"ppt/{path.replace('/', '/_rels/')}.rels"
        parts[listing] = links(("slideLayout", "../layout.xml"))
    return packed(parts)
