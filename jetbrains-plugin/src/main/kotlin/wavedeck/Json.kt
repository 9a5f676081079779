package wavedeck

import com.google.gson.Gson
import com.google.gson.GsonBuilder
import com.google.gson.JsonObject

val gson: Gson = GsonBuilder().serializeNulls().disableHtmlEscaping().create()

fun rpc(vararg members: Pair<String, Any?>): String = gson.toJson(mapOf("jsonrpc" to "2.0", *members))

fun parseObject(json: String): JsonObject = gson.fromJson(json, JsonObject::class.java)

fun JsonObject.string(name: String): String = requireNotNull(get(name)) { "\"$name\" is missing." }.asString
