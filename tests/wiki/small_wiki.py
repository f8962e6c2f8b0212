"""One set of pages, as a dump and as the Action API would give them."""

import re
from xml.sax.saxutils import escape

NAMESPACES = {"Category": 14, "Template": 10, "Talk": 1}
PAGES_A_REPLY = 2


def namespace(title):
    return NAMESPACES.get(title.partition(":")[0], 0)


def write_dump(path, pages):
    body = "".join(
        f"<page><title>{escape(title)}</title><ns>{namespace(title)}</ns>"
        f"<revision><text>{escape(text)}</text></revision></page>\n"
        for title, text in pages.items()
    )
    path.write_text(f'<mediawiki xml:lang="en">\n{body}</mediawiki>\n', encoding="utf-8")
    return path


def action_api(pages):
    """Answers a query a few pages at a time, in another order than it was asked."""

    def answer(request):
        query = request.query
        start = int(query.get("offset", 0))
        end = start + PAGES_A_REPLY
        if "titles" in query:
            titles = query["titles"].split("|")
            if len(titles) > 50:
                return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
            found = _titles(pages, titles)
            count = len(found["pages"]) if "prop" in query else 0
            for page in found["pages"][start:end] if count else ():
                if page["title"] in pages:
                    page["revisions"] = [{"slots": {"main": {"content": pages[page["title"]]}}}]
        else:
            used = query.get("cmtitle") or query["eititle"].removeprefix("Template:")
            mention = re.compile(rf"(\[\[|\{{\{{){re.escape(used)}\s*[|\]}}]")
            listed = [{"title": t, "ns": namespace(t)} for t, text in pages.items() if mention.search(text)]
            found, count = {query["list"]: listed[start:end]}, len(listed)
        more = {"continue": {"offset": end, "continue": "||"}} if end < count else {"batchcomplete": True}
        return {"query": found, **more}

    return answer


def _titles(pages, titles):
    found = {"normalized": [], "redirects": [], "pages": []}
    ends = set()
    for written in titles:
        title = written[0].upper() + written[1:].replace("_", " ")
        if title != written:
            found["normalized"].append({"from": written, "to": title})
        while target := re.match(r"#REDIRECT \[\[([^#\]]+)#?(.*)\]\]", pages.get(title, "")):
            fragment = {"tofragment": target[2]} if target[2] else {}
            found["redirects"].append({"from": title, "to": target[1], **fragment})
            title = target[1]
        ends.add(title)
    for title in sorted(ends, reverse=True):
        flag = {} if title in pages else {"invalid" if "<" in title else "missing": True}
        found["pages"].append({"title": title, **flag})
    return found
