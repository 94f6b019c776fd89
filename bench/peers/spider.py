"""Scrapy at the fastest settings known to us: fetch, take the text, test for a word. It archives nothing."""
import json
import re
import sys

import scrapy
from lxml import etree
from scrapy.crawler import CrawlerProcess

listing, word = sys.argv[1:]
pattern = re.compile(rf"\b{word}\b", re.IGNORECASE)
counts = {"pages": 0, "matches": 0}


class Spider(scrapy.Spider):
    name = "bench"
    start_urls = open(listing).read().split()

    def parse(self, response):
        root = response.selector.root
        etree.strip_elements(root, "script", "style", with_tail=False)
        counts["pages"] += 1
        counts["matches"] += bool(pattern.search(etree.tostring(root, method="text", encoding="unicode")))


OFF = ["TELNETCONSOLE", "COOKIES", "RETRY", "REFERER", "METAREFRESH", "MEMUSAGE"]
process = CrawlerProcess({
    "CONCURRENT_REQUESTS": 16,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "DOWNLOADER_STATS": False,
    "LOG_LEVEL": "ERROR",
    **{f"{part}_ENABLED": False for part in OFF},
})
process.crawl(Spider)
process.start()
print(json.dumps(counts))
