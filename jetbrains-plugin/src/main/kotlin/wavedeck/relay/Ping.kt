package wavedeck.relay

import kotlinx.coroutines.CompletableDeferred

/** Returns once the agent has answered on a new channel, as it would a view. */
suspend fun Relay.ping() {
    val answer = CompletableDeferred<Unit>()
    val endpoint = object : Endpoint {
        override fun opened(channel: String) = send(channel, HANDSHAKE)

        override fun received(text: String) {
            answer.complete(Unit)
        }
    }
    start()
    attach(endpoint)
    try {
        answer.await()
    } finally {
        detach(endpoint)
    }
}
