package wavedeck.page

import java.io.File

/** The webview's files under an origin that exists only inside the IDE's browser, with the bridge added. */
class Site(private val folder: File, private val bridgeConfig: () -> Any, private val query: String) {
    val paths: List<String> =
        folder.walk().filter { it.isFile }.map { it.relativeTo(folder).invariantSeparatorsPath }.toList() + BRIDGE

    fun type(path: String): String = TYPES[path.substringAfterLast('.')] ?: "application/octet-stream"

    fun read(path: String): ByteArray = when (path) {
        BRIDGE -> {
            val source = javaClass.getResourceAsStream("/wavedeck/bridge.js")!!.use { it.reader().readText() }
            val call = "installBridge(${asciiJson(bridgeConfig())}, (piece) => { $query });"
            "(() => {\n$source\n$call\n})();".toByteArray()
        }

        // The page's own scripts are modules, which run after this one wherever they stand.
        PAGE -> File(folder, path).readText().replace("</head>", "$BRIDGE_TAG</head>").toByteArray()

        else -> File(folder, path).readBytes()
    }

    companion object {
        const val HOST = "wavedeck.invalid"
        private const val PAGE = "index.html"
        private const val BRIDGE = "bridge.js"
        private const val BRIDGE_TAG = "<script src=\"$BRIDGE\"></script>"
        const val URL = "https://$HOST/$PAGE"

        val HEADERS = mapOf(
            "Content-Security-Policy" to "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; " +
                "img-src 'self' blob: data:; font-src 'self'; connect-src 'self'; base-uri 'none'; " +
                "form-action 'none'; frame-ancestors 'none'",
            // Every view has the same addresses, and a bridge of its own.
            "Cache-Control" to "no-store",
        )
        private val TYPES =
            mapOf("html" to "text/html", "js" to "text/javascript", "css" to "text/css", "svg" to "image/svg+xml")
    }
}
