package wavedeck

import com.google.gson.*

val gson: Gson = GsonBuilder().serializeNulls().disableHtmlEscaping().create()

fun rpc(vararg members: Pair<String, Any?>): String = gson.toJson(mapOf("jsonrpc" to "2.0", *members))

fun notification(method: String, params: Map<String, Any?>) = rpc("method" to method, "params" to params)

fun parseObject(json: String): JsonObject = gson.fromJson(json, JsonObject::class.java)

fun JsonObject.string(name: String): String = requireNotNull(get(name)) { "\"$name\" is missing." }.asString
