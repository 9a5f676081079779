import type { Api } from "./constants.ts";

export interface Preset {
  id: string;
  name: string;
  api: Api;
  baseURL: string;
  /** Where the provider's own tools look for the key. Local servers need none. */
  keyVariables: string[];
  /** Moves the address, and the key from the environment with it. */
  addressVariable?: string;
}

const chat = (id: string, name: string, baseURL: string, ...keyVariables: string[]): Preset => ({
  id,
  name,
  api: "openai-chat",
  baseURL,
  keyVariables,
});

export const presets: Preset[] = [
  {
    id: "anthropic",
    name: "Anthropic",
    api: "anthropic",
    baseURL: "https://api.anthropic.com",
    keyVariables: ["ANTHROPIC_API_KEY"],
    addressVariable: "ANTHROPIC_BASE_URL",
  },
  {
    id: "openai",
    name: "OpenAI",
    api: "openai-responses",
    baseURL: "https://api.openai.com/v1",
    keyVariables: ["OPENAI_API_KEY"],
    addressVariable: "OPENAI_BASE_URL",
  },
  chat("gemini", "Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
  chat("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
  chat("deepseek", "DeepSeek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
  chat("qwen", "Alibaba Qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
  chat("moonshot", "Moonshot Kimi", "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"),
  chat("xai", "xAI", "https://api.x.ai/v1", "XAI_API_KEY"),
  chat("mistral", "Mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
  chat("groq", "Groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY"),
  chat("ollama", "Ollama", "http://127.0.0.1:11434/v1"),
  chat("lmstudio", "LM Studio", "http://127.0.0.1:1234/v1"),
  chat("llamacpp", "llama.cpp", "http://127.0.0.1:8080/v1"),
  chat("vllm", "vLLM", "http://127.0.0.1:8000/v1"),
];
