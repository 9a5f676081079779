import groovy.json.JsonSlurper
import org.jetbrains.kotlin.gradle.dsl.JvmDefaultMode
import org.jetbrains.kotlin.gradle.dsl.JvmTarget
import org.jetbrains.kotlin.gradle.dsl.KotlinVersion
import org.jetbrains.kotlin.gradle.tasks.KotlinCompile

plugins { alias(libs.plugins.kotlin) }

repositories { mavenCentral() }

val manifest = JsonSlurper().parse(rootProject.file("package.json")) as Map<*, *>

allprojects {
    version = manifest["version"]!!
    // IntelliJ 2025.1 runs its plugins on Java 21.
    tasks.withType<JavaCompile>().configureEach { options.release = 21 }
    tasks.withType<KotlinCompile>().configureEach {
        compilerOptions {
            jvmTarget = JvmTarget.JVM_21
            // Newer levels call into a standard library that IntelliJ 2025.1 does not have.
            apiVersion = KotlinVersion.KOTLIN_2_1
            languageVersion = KotlinVersion.KOTLIN_2_1
            jvmDefault = JvmDefaultMode.NO_COMPATIBILITY
        }
    }
    tasks.withType<ProcessResources>().configureEach {
        val properties = mapOf("version" to version)
        inputs.properties(properties)
        filesMatching("META-INF/plugin.xml") { expand(properties) }
    }
}

/** Signatures of the IDE's classes that Maven Central lacks. They are compiled against and never packaged. */
val declarations: SourceSet by sourceSets.creating
val ktlint: Configuration by configurations.creating
val jcefNatives: Configuration by configurations.creating

val system = System.getProperty("os.name").lowercase().substringBefore(" ").replace("mac", "macosx")
val processor = System.getProperty("os.arch").replace("aarch64", "arm64").replace("x86_64", "amd64")

dependencies {
    implementation(libs.gson) { isTransitive = false }
    // First, because a few declarations replace classes of which these libraries have too little.
    compileOnly(declarations.output)
    for (library in listOf(libs.stdlib, libs.annotations, libs.coroutines, libs.platform.core, libs.jcef.api)) {
        compileOnly(library) { isTransitive = false }
        "declarationsCompileOnly"(library) { isTransitive = false }
    }

    testImplementation(kotlin("test"))
    testImplementation(libs.coroutines)
    testImplementation(libs.plugin.structure)
    testImplementation(libs.jcef.installer) { exclude("me.friwi", "jogl-all").exclude("me.friwi", "gluegen-rt") }
    jcefNatives("me.friwi:jcef-natives-$system-$processor:${libs.versions.jcef.get()}")
    ktlint(libs.ktlint) { attributes { attribute(Bundling.BUNDLING_ATTRIBUTE, objects.named(Bundling.SHADOWED)) } }
}

val buildPlugin by tasks.registering(Zip::class) {
    description = "Packs the plugin with the agent that `npm run build:plugin` has put into build/agent."
    archiveBaseName = "wavedeck"
    val agent = layout.buildDirectory.dir("agent")
    inputs.file(agent.map { it.file("wavedeck.js") })
    into("wavedeck/lib") { from(tasks.jar, configurations.runtimeClasspath) }
    into("wavedeck/agent") { from(agent).exclude("**/*.pdb") }
    into("wavedeck") { from(rootProject.file("LICENSE")) }
}

val lint by tasks.registering(JavaExec::class) {
    description = "Runs ktlint. Add --args=--format to apply its fixes."
    classpath = ktlint
    mainClass = "com.pinterest.ktlint.Main"
    argumentProviders.add { listOf("src/**/*.kt", "*.kts", "official/*.kts", "../settings.gradle.kts") }
}

val browserHost by tasks.registering {
    description = "Writes the arguments with which the browser tests start the plugin's relay in real JCEF."
    val classpath = sourceSets.test.get().runtimeClasspath + jcefNatives
    val arguments = layout.buildDirectory.file("browser-host.args")
    inputs.files(classpath)
    outputs.file(arguments)
    doLast { arguments.get().asFile.writeText("-cp \"${classpath.asPath.replace('\\', '/')}\"\n") }
}

tasks.jar { archiveBaseName = "wavedeck" }

tasks.test {
    useJUnitPlatform()
    val zip = buildPlugin.flatMap { it.archiveFile }
    inputs.file(zip)
    jvmArgumentProviders.add { listOf("-Dwavedeck.zip=${zip.get()}", "-Duser.home=$temporaryDir") }
    // Gradle's own choice is inside the checkout, where the unpacked agent could find what the zip lacks.
    systemProperty("java.io.tmpdir", System.getProperty("java.io.tmpdir"))
    systemProperty("junit.jupiter.execution.timeout.default", "90s")
    testLogging {
        events("passed", "skipped", "failed")
        setExceptionFormat("full")
    }
}

tasks.check { dependsOn(lint, browserHost) }
