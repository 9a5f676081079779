pluginManagement {
    repositories { mavenCentral() }
    // Maven Central has this plugin, but not the marker by which Gradle looks it up.
    resolutionStrategy.eachPlugin {
        val id = requested.id.id
        if (id ==
            "org.jetbrains.intellij.platform"
        ) {
            useModule("$id:intellij-platform-gradle-plugin:${requested.version}")
        }
    }
}

rootProject.name = "wavedeck"

include("jetbrains-plugin")

// Only this part needs JetBrains' own repositories.
if (providers.gradleProperty("ideVersion").isPresent) include("jetbrains-plugin:official")
