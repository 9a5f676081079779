export { AwayList, StaleMark } from "./AwayList.tsx";
export { CopyProviders } from "./CopyProviders.tsx";
export { Gate, Notice } from "./LinkState.tsx";
export { Picker } from "./Picker.tsx";
