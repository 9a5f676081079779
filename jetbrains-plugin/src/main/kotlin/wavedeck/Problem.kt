package wavedeck

/** A failure that the user can act on. [key] names its text in the message bundle, and [detail] fills that in. */
class Problem(val key: String, val detail: String = "") : Exception("$key: $detail")
