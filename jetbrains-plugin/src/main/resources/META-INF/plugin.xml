<idea-plugin>
  <id>dev.wavedeck</id>
  <name>Wavedeck</name>
  <version>${version}</version>
  <vendor>Wavedeck</vendor>
  <description><![CDATA[
    <p>A coding agent that runs many sessions side by side, on the model that you choose.</p>
    <p>一个编程智能体：使用你选择的模型，同时运行多个会话。</p>
  ]]></description>
  <idea-version since-build="251"/>

  <depends>com.intellij.modules.platform</depends>
  <depends>com.intellij.modules.lang</depends>
  <!-- From 2026.2 JCEF is a plugin, whose classes are hidden from those that do not name it. -->
  <depends optional="true" config-file="wavedeck-jcef.xml">com.intellij.modules.jcef</depends>
  <depends optional="true" config-file="wavedeck-terminal.xml">org.jetbrains.plugins.terminal</depends>

  <resource-bundle>messages.Wavedeck</resource-bundle>

  <extensions defaultExtensionNs="com.intellij">
    <applicationService serviceImplementation="wavedeck.ide.AgentService"/>
    <projectService serviceImplementation="wavedeck.ide.ProjectService"/>
    <toolWindow id="Wavedeck" anchor="right" icon="/wavedeck/icon.svg" factoryClass="wavedeck.ide.ChatWindowFactory"/>
    <fileEditorProvider id="Wavedeck" implementation="wavedeck.ide.TabProvider"/>
    <notificationGroup id="Wavedeck" displayType="BALLOON"/>
    <advancedSetting id="wavedeck.node" default="" groupKey="settings.group" bundle="messages.Wavedeck"/>
  </extensions>

  <applicationListeners>
    <listener class="wavedeck.ide.TrustListener" topic="com.intellij.ide.trustedProjects.TrustedProjectsListener"/>
  </applicationListeners>
  <projectListeners>
    <listener class="wavedeck.ide.ActiveFileListener" topic="com.intellij.openapi.fileEditor.FileEditorManagerListener"/>
  </projectListeners>

  <actions>
    <action id="Wavedeck.AddToChat" class="wavedeck.ide.AddToChatAction" icon="/wavedeck/icon.svg">
      <add-to-group group-id="EditorPopupMenu"/>
      <add-to-group group-id="EditorTabPopupMenu"/>
      <add-to-group group-id="ProjectViewPopupMenu"/>
    </action>
    <group id="Wavedeck.Menu" popup="true" icon="/wavedeck/icon.svg">
      <action id="Wavedeck.NewChat" class="wavedeck.ide.NewChatAction"/>
      <action id="Wavedeck.NextSession" class="wavedeck.ide.NextSessionAction"/>
      <action id="Wavedeck.PreviousSession" class="wavedeck.ide.PreviousSessionAction"/>
      <separator/>
      <action id="Wavedeck.OpenWorkbench" class="wavedeck.ide.OpenWorkbenchAction" icon="AllIcons.Actions.OpenNewTab"/>
      <action id="Wavedeck.Reload" class="wavedeck.ide.ReloadAction" icon="AllIcons.Actions.Refresh"/>
      <action id="Wavedeck.Diagnostics" class="wavedeck.ide.DiagnosticsAction"/>
      <add-to-group group-id="ToolsMenu"/>
    </group>
  </actions>
</idea-plugin>
