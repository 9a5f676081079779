// The same sources against a real IDE, with JetBrains' own Gradle plugin. `-PideVersion=2025.1` includes this project.
import org.jetbrains.intellij.platform.gradle.tasks.VerifyPluginTask.FailureLevel

plugins {
    kotlin("jvm")
    alias(libs.plugins.intellij)
}

val ideVersion: String by project

repositories {
    mavenCentral()
    intellijPlatform { defaultRepositories() }
}

sourceSets.main {
    kotlin.srcDir("../src/main/kotlin")
    resources.srcDir("../src/main/resources")
}

dependencies {
    implementation(libs.gson) { isTransitive = false }
    intellijPlatform {
        intellijIdea(ideVersion)
        bundledPlugin("org.jetbrains.plugins.terminal")
        if (ideVersion >= "2026.2") bundledPlugin("com.intellij.modules.jcef")
    }
}

intellijPlatform {
    projectName = "wavedeck"
    buildSearchableOptions = false
    instrumentCode = false
    pluginConfiguration { ideaVersion { sinceBuild = "251" } }
    pluginVerification { ides { current() } }
}

tasks.prepareSandbox { from("../build/agent") { into("wavedeck/agent") } }

// Users get the zip that was compiled against declarations, so that is the one to check against the IDE.
tasks.verifyPlugin {
    dependsOn(":jetbrains-plugin:buildPlugin")
    archiveFile = file("../build/distributions/wavedeck-$version.zip")
    failureLevel = listOf(FailureLevel.COMPATIBILITY_PROBLEMS, FailureLevel.INVALID_PLUGIN)
}
