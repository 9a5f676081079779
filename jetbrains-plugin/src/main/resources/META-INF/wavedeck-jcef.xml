<idea-plugin/>
